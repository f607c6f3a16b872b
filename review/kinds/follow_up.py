from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from core.errors import Invalid
from core.models import User
from core.values import phrase
from crm_sync.models import Contact
from crm_sync.writes import Email
from extraction.call import Call
from extraction.models import Transcript
from extraction.verdicts import CheckedAction
from review.kinds.base import Fields, Payload, register
from review.kinds.call import CallActionKind, call_of, one_line, words_in
from review.models import CandidateAction


class FollowUpPayload(Payload):
    recipient: str
    address: str
    subject: str = Field(min_length=1, max_length=200)
    body: str = Field(min_length=1, max_length=20_000)
    reply_to: str | None = None


@register
class SendFollowUp(CallActionKind[FollowUpPayload]):
    name = "send_follow_up"
    label = _("Send follow-up")
    payload = FollowUpPayload
    editable = ("recipient", "address", "subject", "body")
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
        return {
            "recipient": checked.recipient or words_in(entry, "recipient"),
            "address": checked.address,
            "subject": one_line(words_in(entry, "subject")),
            "body": words_in(entry, "body"),
            "reply_to": seller.email if seller and _is_address(seller.email) else None,
        }

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        final = fields | edits
        wanted = edits.get("address", edits.get("recipient", fields["address"]))
        final["recipient"], final["address"] = _known_recipient(call_of(action), str(wanted or ""))
        if isinstance(final["subject"], str):
            final["subject"] = " ".join(final["subject"].split())
        return final

    def write(self, action: CandidateAction, payload: FollowUpPayload) -> Email:
        return Email(
            to=payload.address, subject=payload.subject, body=payload.body, reply_to=payload.reply_to
        )


def _known_recipient(transcript: Transcript, wanted: str) -> tuple[str, str]:
    """A name and an address from the call or the directory: mail goes nowhere else."""
    wanted = wanted.strip().casefold()
    people = [(speaker.name, speaker.email or "") for speaker in transcript.speakers]
    people += Contact.objects.current().filter(email=wanted).values_list("name", "email")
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
