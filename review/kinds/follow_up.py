from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from core.errors import Invalid
from core.models import User
from core.values import phrase
from crm_sync import directory
from crm_sync.models import Contact
from crm_sync.writes import Email, NewTask
from extraction.call import Call
from extraction.models import Transcript
from extraction.verdicts import CheckedAction
from review.access import may_see
from review.kinds.attachments import promises_attachment
from review.kinds.base import Fields, Payload, register
from review.kinds.call import CallActionKind, call_of, one_line, source_of, words_in
from review.kinds.task import people_of, records_of
from review.models import CandidateAction
from review.rule import Reason, reason

HANDLINGS = {"send": _("Send it"), "draft": _("Hand over as a draft")}


class FollowUpPayload(Payload):
    recipient: str
    address: str | None
    subject: str = Field(min_length=1, max_length=200)
    body: str = Field(min_length=1, max_length=20_000)
    reply_to: str | None = None
    handling: Literal["send", "draft"]
    assignee_id: str | None = Field(default=None, description="Who gets a draft")


@register
class SendFollowUp(CallActionKind[FollowUpPayload]):
    name = "send_follow_up"
    position = 3
    label = _("Send follow-up")
    payload = FollowUpPayload
    editable = ("recipient", "address", "subject", "body", "handling")
    sellers_decide = True
    edit_form = "review.queue.call_forms.FollowUpForm"
    details_template = "review/queue/details/follow_up.html"
    automation_warning = _(
        "Customers will get e-mail that a model wrote and nobody has read. It cannot be taken back."
    )

    def summary(self, fields: Fields) -> str:
        return str(fields["subject"])

    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        buyer = next((person.name for person in call.participants if person.side == "buyer"), "?")
        return {"recipient": buyer, "subject": call.title or one_line(words), "body": words}

    def resolve(self, transcript: Transcript, entry: dict[str, Any], checked: CheckedAction) -> Fields:
        seller = transcript.seller
        fields = {
            "recipient": checked.recipient or words_in(entry, "recipient"),
            "address": checked.address,
            "subject": one_line(words_in(entry, "subject")),
            "body": words_in(entry, "body"),
            "reply_to": seller.email if seller and _is_address(seller.email) else None,
        }
        is_draft = _needs_a_file(fields) and directory.supports("new_task")
        return _handed_over(transcript, fields | {"handling": "draft" if is_draft else "send"})

    def rebind(self, action: CandidateAction, fields: Fields) -> Fields:
        return _handed_over(call_of(action), fields)

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        final = fields | edits
        wanted = edits.get("address", edits.get("recipient", fields["address"]))
        if wanted or final["handling"] != "draft":  # A seller can address a draft themselves.
            final["recipient"], final["address"] = _known_recipient(call_of(action), str(wanted or ""), actor)
        if isinstance(final["subject"], str):
            final["subject"] = " ".join(final["subject"].split())
        return _handed_over(call_of(action), final) if "handling" in edits else final

    def cautions(self, action: CandidateAction, fields: Fields) -> list[Reason]:
        found = super().cautions(action, fields)
        if _needs_a_file(fields):
            said = phrase("It promises an attachment, and mail that is sent from here has none.")
            found.append(reason("attachment", said))
        if fields["handling"] == "draft" and not fields["assignee_id"]:
            found.append(reason("unassigned", phrase("It is not known whose task this is in the CRM.")))
        return found

    def write(self, action: CandidateAction, payload: FollowUpPayload) -> Email | NewTask:
        if payload.handling == "draft":
            return _draft_task(action, payload)
        assert payload.address
        return Email(
            to=payload.address, subject=payload.subject, body=payload.body, reply_to=payload.reply_to
        )


def _needs_a_file(fields: Fields) -> bool:
    return promises_attachment(f"{fields['subject']}. {fields['body']}")


def _handed_over(transcript: Transcript, fields: Fields) -> Fields:
    """A draft goes to the call's seller or, where nobody is known to be one, to the deal's owner."""
    if fields["handling"] != "draft":
        return fields | {"assignee_id": None}
    if seller := transcript.seller:
        return fields | {"assignee_id": people_of(transcript, seller.name)["assignee_id"]}
    owner = transcript.deal and transcript.deal.owner
    return fields | {"assignee_id": owner and owner.external_id}


def _draft_task(action: CandidateAction, payload: FollowUpPayload) -> NewTask:
    to = f"{payload.recipient} <{payload.address}>" if payload.address else payload.recipient
    title = gettext("Send the follow-up: %(subject)s") % {"subject": payload.subject}
    head = gettext("To: %(to)s\nSubject: %(subject)s") % {"to": to, "subject": payload.subject}
    return NewTask(
        title=one_line(title),
        description=f"{head}\n\n{payload.body}",
        assignee_id=payload.assignee_id,
        due_date=timezone.localdate(),
        source=source_of(action),
        **records_of(call_of(action)),
    )


def _known_recipient(transcript: Transcript, wanted: str, actor: User | None) -> tuple[str, str]:
    """A name and an address from the call or the directory: mail goes nowhere else."""
    wanted = wanted.strip().casefold()
    people = [(speaker.name, speaker.email or "") for speaker in transcript.speakers]
    contacts = Contact.objects.current().filter(email=wanted) if wanted else []
    people += [(each.name, each.email) for each in contacts if may_see(actor, each)]
    for name, address in people:
        if wanted in {name.casefold(), address.casefold()} and _is_address(address):
            return name, address
    raise Invalid(phrase("Choose a recipient whose address is on the call or in the CRM."))


def _is_address(text: str | None) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True
