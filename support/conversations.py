"""What customers and staff can do to a conversation. Pages and the API both come here."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core import audit, jobs
from core.access import require
from core.errors import Conflict, Forbidden, Invalid, TooMany
from core.models import Erasable, Role, User
from core.text import storable
from core.values import Phrase, phrase
from extraction.models import ExtractionOptions
from review import decisions
from review.kinds.call import one_line
from review.models import CandidateAction, Decision, DecisionText
from review.transitions import move
from support import transcript, wording
from support.agent import actions
from support.agent.events import CustomerWrote, NoticeGiven, StaffWrote, TakenOver
from support.agent.journal import ADVANCE, Journal
from support.agent.workflow import Workflow
from support.models import Conversation, Customer

LONGEST_MESSAGE = 4000
MOST_MESSAGES = 100
MESSAGES_A_MINUTE = 20
STARTS_AN_HOUR_FOR_A_CUSTOMER = 30
STARTS_A_MINUTE_FOR_A_USER = 600

Status = Conversation.Status


def start(workflow: Workflow, message: str, customer: Customer, *, actor: User | None) -> Conversation:
    """The actor is the user through whom the customer writes: a site's account, or staff who try it out."""
    text = _redacted(message)
    digest = (
        salted_hmac(__name__, customer.reference, algorithm="sha256").hexdigest()
        if customer.reference
        else ""
    )
    with transaction.atomic():
        _limit_starts(actor, digest)
        conversation = Conversation.objects.create(
            workflow=workflow.name, started_by=actor, customer_digest=digest
        )
        jobs.enqueue(ADVANCE, conversation.pk)
        journal = Journal(conversation.pk)
        opening = {"customer": customer.model_dump(), "subject": one_line(text, 120)}
        journal.update(opening=Erasable.objects.keep(conversation.scope, opening))
        _add_from_customer(journal, text)
        _audit(journal, "started", phrase("Started the conversation"), actor)
    return journal.conversation


def add_message(conversation: Conversation, message: str, *, actor: User | None) -> None:
    text = _redacted(message, transcript.messages(conversation))
    with transaction.atomic():
        journal = _as_customer(conversation, actor)
        _limit_messages(journal)
        _add_from_customer(journal, text)
        _audit(journal, "continued", phrase("Passed on a message from the customer"), actor)


@transaction.atomic
def confirm(conversation: Conversation, action_id: int, *, actor: User | None) -> None:
    """The customer's yes to a ticket that they were shown."""
    journal, action = _shown(conversation, action_id, actor)
    decisions.approve_by_policy(action, policy=f"{action.current.policy}, confirmed by the customer")
    _audit(journal, "confirmed", phrase("Passed on the customer's confirmation"), actor)


@transaction.atomic
def decline(conversation: Conversation, action_id: int, *, actor: User | None) -> None:
    journal, action = _shown(conversation, action_id, actor)
    move(action, state=CandidateAction.State.REJECTED)
    decision = decisions.record(
        action,
        Decision.Kind.REJECT,
        phrase("The customer declined the action"),
        DecisionText(),
        actor=None,
        policy=f"{action.current.policy}, declined by the customer",
        reason=Decision.Reason.OTHER,
    )
    decisions.on_decision.run(decision)
    _audit(journal, "declined", phrase("Passed on the customer's refusal"), actor)


@transaction.atomic
def take_over(conversation: Conversation, *, actor: User) -> None:
    """The agent says no more. What it has proposed stays in the queue."""
    require(actor, Role.REVIEWER)
    jobs.cancel(ADVANCE, conversation.pk)
    journal = _unerased(conversation)
    if journal.conversation.taken_by_id == actor.pk:
        return
    actions.leave_to_staff(conversation)
    journal.add(TakenOver(name=str(actor)))
    if journal.conversation.taken_by_id is None:
        journal.add(NoticeGiven(text=phrase("A member of our staff has joined, and will answer you here.")))
    journal.update(status=Status.HANDED_OFF, taken_by=actor, needs_reply=True)
    _audit(journal, "taken_over", phrase("Took the conversation over"), actor)


@transaction.atomic
def reply(conversation: Conversation, message: str, *, actor: User) -> None:
    """Whoever answers the customer has taken over."""
    text = _checked(message)
    take_over(conversation, actor=actor)
    journal = Journal(conversation.pk)
    journal.add(StaffWrote(text=text, name=str(actor)))
    journal.update(needs_reply=False)
    _audit(journal, "replied", phrase("Answered the customer"), actor)


def _checked(message: str) -> str:
    text: str = storable(message).replace("\r\n", "\n").strip()
    if not text:
        raise Invalid(phrase("Write a message."))
    if len(text) > LONGEST_MESSAGE:
        raise Invalid(
            phrase("A message can have %(limit)s characters at most.", limit=f"{LONGEST_MESSAGE:,}")
        )
    return text


def _redacted(message: str, earlier: Sequence[transcript.Said] = ()) -> str:
    answering = earlier[-1].text if earlier else ""
    return ExtractionOptions.load().redactor().text(_checked(message), answering=answering)


def _add_from_customer(journal: Journal, text: str) -> None:
    journal.add(CustomerWrote(text=text))
    journal.update(language=wording.language_of(text, journal.conversation.language))
    if journal.conversation.status == Status.HANDED_OFF:
        journal.update(needs_reply=True)
    else:
        journal.update(status=Status.RUNNING)


def _as_customer(conversation: Conversation, actor: User | None) -> Journal:
    if conversation.started_by != actor:
        raise Forbidden(phrase("Only the user who started a conversation may speak for its customer."))
    jobs.enqueue(ADVANCE, conversation.pk)
    return _unerased(conversation)


def _unerased(conversation: Conversation) -> Journal:
    journal = Journal(conversation.pk)
    if journal.conversation.erased_at:
        raise Conflict(phrase("This conversation has been erased."))
    return journal


def _shown(conversation: Conversation, action_id: int, actor: User | None) -> tuple[Journal, CandidateAction]:
    journal = _as_customer(conversation, actor)
    action = conversation.actions.in_full().filter(pk=action_id).first()
    if action is None or not actions.awaits_customer(action):
        raise Conflict(phrase("This is not waiting for the customer's answer."))
    journal.update(status=Status.RUNNING)
    return journal, action


def _limit_starts(actor: User | None, customer_digest: str) -> None:
    now, started = timezone.now(), Conversation.objects
    by_user = started.filter(started_by=actor, created_at__gt=now - timedelta(minutes=1))
    if by_user.count() >= STARTS_A_MINUTE_FOR_A_USER:
        raise TooMany(phrase("Too many conversations were started at once. Try again in a minute."))
    by_customer = started.filter(customer_digest=customer_digest, created_at__gt=now - timedelta(hours=1))
    if customer_digest and by_customer.count() >= STARTS_AN_HOUR_FOR_A_CUSTOMER:
        raise TooMany(phrase("This customer has started too many conversations. Go on with one of those."))


def _limit_messages(journal: Journal) -> None:
    if len(journal.history.of(CustomerWrote)) >= MOST_MESSAGES:
        raise Invalid(
            phrase("A conversation can have %(limit)s messages. Start a new one.", limit=MOST_MESSAGES)
        )
    recent = journal.conversation.steps.filter(
        kind="customer", created_at__gt=timezone.now() - timedelta(minutes=1)
    )
    if recent.count() >= MESSAGES_A_MINUTE:
        raise TooMany(phrase("That is too many messages at once. Try again in a minute."))


def _audit(journal: Journal, what: str, summary: Phrase, actor: User | None) -> None:
    conversation = journal.conversation
    audit.record(f"conversation.{what}", summary, actor=actor, subject=conversation, scope=conversation.scope)
