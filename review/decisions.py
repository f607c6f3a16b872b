"""Approving, rejecting and undoing. Pages, the API and policy all decide through these."""

from django.conf import settings
from django.db import transaction
from pydantic import ValidationError

from core import audit
from core.errors import Conflict, Forbidden, Invalid
from core.hooks import Hook
from core.models import Erasable, User
from core.text import storable
from core.values import Phrase, phrase
from crm_sync import outbox
from crm_sync.models import Delivery
from crm_sync.writes import Write
from review.access import require_decider
from review.kinds.base import Fields, Payload
from review.models import CandidateAction, Decision, DecisionText, Policy
from review.transitions import expect, move

LONGEST_NOTE = 2000

State = CandidateAction.State

on_decision: Hook[[Decision]] = Hook()

_DECIDED = {"in_queue": False, "claimed_by": None, "claimed_until": None}


@transaction.atomic
def approve(action: CandidateAction, *, actor: User, version: int, edits: Fields | None = None) -> Decision:
    require_decider(actor, action)
    expect(action, version, State.PENDING)
    return _approve(action, actor=actor, policy=str(Policy.of(action.action_type)), edits=edits or {})


@transaction.atomic
def approve_by_policy(action: CandidateAction, *, policy: str) -> Decision:
    expect(action, action.version, State.PENDING)
    return _approve(action, actor=None, policy=policy, edits={})


@transaction.atomic
def reject(action: CandidateAction, *, actor: User, version: int, reason: str, note: str = "") -> Decision:
    require_decider(actor, action)
    expect(action, version, State.PENDING, State.REFUSED)
    code, note = read_reason(reason, note)
    move(action, state=State.REJECTED, **_DECIDED)
    summary = phrase("Rejected the action")
    decision = record(
        action, Decision.Kind.REJECT, summary, DecisionText(note=note), actor=actor, reason=code
    )
    on_decision.run(decision)
    return decision


@transaction.atomic
def undo(action: CandidateAction, *, actor: User, version: int) -> Decision:
    """Return an action to the queue: before its write is attempted, or once that is known to have failed."""
    require_decider(actor, action)
    expect(action, version, State.APPROVED, State.REJECTED, State.RECORDED)
    last = action.decisions.order_by("pk").last()
    if last is None or last.kind not in {Decision.Kind.APPROVE, Decision.Kind.REJECT}:
        raise Conflict(phrase("There is no decision to undo."))
    if action.current.is_erased:
        raise Conflict(phrase("This call has been erased."))
    delivery = Delivery.objects.filter(decision_id=last.pk).first()
    needs_mending = delivery and delivery.state in {Delivery.State.FAILED, Delivery.State.CONFLICT}
    if last.actor != actor and not actor.is_manager and not needs_mending:
        raise Forbidden(phrase("Only %(name)s or a manager may undo this.", name=last.decider))
    action.kind.check_undo(action)

    move(action, state=State.REFUSED if action.current.verdict == "refused" else State.PENDING, in_queue=True)
    if delivery:
        outbox.withdraw(last.pk)
    summary = phrase("Undid the decision")
    decision = record(action, Decision.Kind.UNDO, summary, DecisionText(), actor=actor, undoes=last)
    on_decision.run(decision)
    return decision


@outbox.on_reopen
def _undo_approval_of(delivery: Delivery, actor: User) -> None:
    decision = Decision.objects.get(pk=delivery.decision_id)
    if decision.kind == Decision.Kind.APPROVE:
        undo(decision.action, actor=actor, version=decision.action.version)


def read_reason(reason: str, note: str) -> tuple[str, str]:
    """One of the listed reasons and a note. A reason in the person's own words joins the note."""
    code = reason.strip().lower().replace(" ", "_")
    if not code:
        raise Invalid(phrase("Give a reason."))
    if code not in Decision.Reason.values:
        code, note = Decision.Reason.OTHER, f"{reason}\n{note}"
    if len(note) > LONGEST_NOTE:
        raise Invalid(phrase("A note can have %(limit)s characters at most.", limit=LONGEST_NOTE))
    return code, note.strip()


def record(
    action: CandidateAction,
    kind: Decision.Kind,
    summary: Phrase,
    text: DecisionText,
    *,
    actor: User | None,
    policy: str = "",
    reason: str = "",
    undoes: Decision | None = None,
) -> Decision:
    audit.record(f"action.{kind}", summary, actor=actor, subject=action, scope=action.scope)
    return action.decisions.create(
        assessment=action.current,
        kind=kind,
        actor=actor,
        policy=policy or str(Policy.of(action.action_type)),
        reason=reason,
        undoes=undoes,
        content=Erasable.objects.keep(action.scope, text.model_dump(mode="json")),
    )


def send(write: Write, decision: Decision, *, delay: float = 0) -> Delivery:
    action = decision.action
    return outbox.submit(
        write,
        action_key=action.key,
        action_id=action.pk,
        decision_id=decision.pk,
        scope=action.scope,
        automatic=decision.actor is None,
        delay=delay,
    )


def _approve(action: CandidateAction, *, actor: User | None, policy: str, edits: Fields) -> Decision:
    kind, proposed = action.kind, action.current.text.fields
    payload = _final_payload(action, edits, actor)
    final = proposed | payload.model_dump(mode="json")
    changes = {
        name: (proposed[name], final[name])
        for name in kind.editable_in(proposed)
        if final[name] != proposed[name]
    }
    write = kind.write(action, payload)

    state = State.APPROVED if write else State.RECORDED
    move(action, state=state, summary=kind.summary(final)[:255], **_DECIDED)
    if actor is None:
        summary = phrase("Approved the action under %(policy)s", policy=policy)
    else:
        summary = phrase("Approved the action with edits") if changes else phrase("Approved the action")
    text = DecisionText(fields=final, changes=changes)
    decision = record(action, Decision.Kind.APPROVE, summary, text, actor=actor, policy=policy)
    if write:
        send(write, decision, delay=settings.UNDO_SECONDS if actor else 0)
    on_decision.run(decision)
    return decision


def _final_payload(action: CandidateAction, edits: Fields, actor: User | None) -> Payload:
    kind, proposed = action.kind, action.current.text.fields
    edits = {name: None if value == "" else value for name, value in storable(edits).items()}
    edits = {name: value for name, value in edits.items() if name not in proposed or value != proposed[name]}
    if fixed := sorted(edits.keys() - set(kind.editable_in(proposed))):
        raise Invalid(
            phrase(
                "%(names)s cannot be edited. These can: %(editable)s.",
                names=", ".join(fixed),
                editable=", ".join(kind.editable_in(proposed)) or "—",
            )
        )
    try:
        payload: Payload = kind.payload.model_validate(kind.amend(action, proposed, edits, actor))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["input"] is None:
            raise Invalid(phrase("Fill in this field: %(name)s.", name=name)) from None
        raise Invalid(
            phrase("Mend this field: %(name)s. %(problem)s.", name=name, problem=first["msg"])
        ) from None
    return payload
