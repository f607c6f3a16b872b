from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from core.errors import Invalid
from core.models import User
from core.values import Phrase, phrase
from crm_sync import directory
from crm_sync.models import Owner, Task
from crm_sync.writes import NewTask
from extraction import linking
from extraction.call import Call
from extraction.checks import same_thing
from extraction.models import CallSeller, Transcript
from extraction.verdicts import CheckedAction
from review.kinds.base import Fields, Payload, register
from review.kinds.call import CallActionKind, call_of, day_from, deal_with, one_line, source_of, words_in
from review.models import CandidateAction
from review.rule import Reason, reason

OPEN_TASKS_COMPARED = 200
LONGEST_CHECKLIST = 20_000


class TaskPayload(Payload):
    title: str = Field(min_length=1, max_length=200)
    checklist: str | None = Field(default=None, max_length=LONGEST_CHECKLIST, description="An item a line")
    owner: str | None = None
    assignee_id: str | None = None
    waiting_on_owner: bool = False
    due_date: date | None = None
    reminder_date: date | None = None
    deal_id: str | None = None
    contact_id: str | None = None
    company_id: str | None = None


@register
class CreateTask(CallActionKind[TaskPayload]):
    name = "create_task"
    position = 1
    label = _("Create task")
    payload = TaskPayload
    editable = ("title", "owner", "assignee_id", "due_date", "deal_id", "checklist")
    sellers_decide = True
    edit_form = "review.queue.call_forms.TaskForm"
    details_template = "review/queue/details/task.html"

    def summary(self, fields: Fields) -> str:
        return str(fields["title"])

    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        return {"title": words, "owner": speaker, "due_phrase": None}

    def resolve(self, transcript: Transcript, entry: dict[str, Any], checked: CheckedAction) -> Fields:
        due_date = checked.due_date and checked.due_date.isoformat()
        return {
            "title": one_line(words_in(entry, "title")),
            "due_date": due_date,
            "reminder_date": _reminder(due_date),
            **people_of(transcript, checked.owner),
            **records_of(transcript),
        }

    def rebind(self, action: CandidateAction, fields: Fields) -> Fields:
        people = {} if fields["assignee_id"] else people_of(call_of(action), fields["owner"])
        return fields | people | {"reminder_date": _reminder(fields["due_date"])}

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        transcript = call_of(action)
        derived: Fields = {}
        if "owner" in edits:
            edits = edits | {"owner": edits["owner"] and _full_name(transcript, str(edits["owner"]))}
            derived |= people_of(transcript, edits["owner"])
        if edits.get("assignee_id"):
            assignee_with(edits["assignee_id"])
        if edits.get("deal_id"):
            company = deal_with(edits["deal_id"], actor).company
            derived |= {"company_id": company and company.external_id, "contact_id": None}
        if "due_date" in edits:
            edits = edits | {"due_date": edits["due_date"] and day_from(edits["due_date"]).isoformat()}
            derived["reminder_date"] = _reminder(edits["due_date"])
        if isinstance(edits.get("title"), str):
            edits = edits | {"title": " ".join(edits["title"].split())}
        return fields | derived | edits

    def cautions(self, action: CandidateAction, fields: Fields) -> list[Reason]:
        found = super().cautions(action, fields)
        if fields["due_date"] and fields["due_date"] < timezone.localdate().isoformat():
            found.append(reason("overdue", phrase("The due date has passed.")))
        if fields["owner"] and not fields["assignee_id"]:
            found.append(reason("unassigned", phrase("It is not known whose task this is in the CRM.")))
        if twin := _open_twin(action, fields):
            found.append(reason("repeat", _repeats(twin, call_of(action))))
        return found

    def write(self, action: CandidateAction, payload: TaskPayload) -> NewTask:
        items = filter(None, map(str.strip, (payload.checklist or "").splitlines()))
        return NewTask(
            **payload.model_dump(exclude={"checklist"}),
            description="\n".join(f"☐ {item}" for item in items),
            source=source_of(action),
        )


def assignee_with(owner_id: object) -> Owner:
    owner = Owner.objects.current().filter(external_id=str(owner_id)).first()
    if owner is None:
        raise Invalid(phrase("The CRM has no owner %(id)s.", id=owner_id))
    return owner


def _reminder(due_date: object) -> str | None:
    day = None if due_date else directory.reminder_date(timezone.localdate())
    return day.isoformat() if day else None


def _full_name(transcript: Transcript, name: str) -> str:
    speaking = {turn.speaker for turn in transcript.turns() if turn.speaker}
    for known in [*(speaker.name for speaker in transcript.speakers), *speaking]:
        if known.casefold() == name.strip().casefold():
            return known
    if colleague := Owner.objects.current().filter(name__iexact=name.strip()).first():
        return colleague.name
    raise Invalid(phrase("%(name)s is neither on the call nor an owner in the CRM.", name=name))


def people_of(transcript: Transcript, owner: str | None) -> Fields:
    """Who committed, and who gets the task: a buyer's promise goes to the call's seller, to wait for."""
    speaker = next((each for each in transcript.speakers if each.name == owner), None)
    waiting = bool(speaker and speaker.side == "buyer")
    seller = transcript.seller if waiting else speaker
    if seller and seller.side == "seller":
        assignee = directory.owner_for(seller.name, seller.email)
    elif waiting:
        assignee = transcript.deal.owner if transcript.deal else None
    else:
        namesakes = list(Owner.objects.current().filter(name=owner)[:2]) if owner else []
        assignee = namesakes[0] if len(namesakes) == 1 else None
    return {"owner": owner, "assignee_id": assignee and assignee.external_id, "waiting_on_owner": waiting}


def records_of(transcript: Transcript) -> Fields:
    deal, contact = transcript.deal, transcript.contact
    if deal and not contact:
        contact = next(iter(linking.contacts_of(transcript.speakers)), None) or deal.contacts.first()
    company = transcript.company or (deal and deal.company) or (contact and contact.company)
    return {
        "deal_id": deal and deal.external_id,
        "contact_id": contact and contact.external_id,
        "company_id": company and company.external_id,
    }


def _open_twin(action: CandidateAction, fields: Fields) -> tuple[str, str] | None:
    """The title and the call's id of an open task from another call, about the same thing."""
    if action.deal_id is None:
        return None
    tasks = Task.objects.filter(deal=action.deal_id, state=Task.State.OPEN).exclude(
        call_id=call_of(action).key
    )
    newest = tasks.order_by("-pk").values_list("title", "call_id")[:OPEN_TASKS_COMPARED]
    return next(
        ((title, call) for title, call in newest if title and same_thing(title, fields["title"])), None
    )


def _repeats(twin: tuple[str, str], transcript: Transcript) -> Phrase:
    """This call's sellers read it, so it quotes only a task that they may all see."""
    title, call_id = twin
    theirs = CallSeller.objects.filter(transcript__key=call_id).values_list("address", flat=True)
    if transcript.seller_addresses <= set(theirs):
        return phrase("The deal has an open task like it: %(title)s", title=title)
    return phrase("The deal has an open task like it, from another seller's call.")
