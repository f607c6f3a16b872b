from decimal import Decimal
from typing import Annotated, Any

from django.utils.translation import gettext_lazy as _
from pydantic import Field, TypeAdapter, ValidationError

from core.errors import Forbidden, Invalid
from core.models import User
from core.values import phrase
from crm_sync import directory
from crm_sync.models import Deal
from crm_sync.writes import DealField, DealUpdate
from extraction.call import Call
from extraction.models import Transcript
from extraction.verdicts import CheckedAction
from review.kinds.base import Fields, Payload, register
from review.kinds.call import CallActionKind, call_of, day_from, deal_with, one_line, source_of, words_in
from review.models import CandidateAction, Policy
from review.rule import Reason, reason

FIELD_LABELS = {
    "stage": _("Stage"),
    "amount": _("Amount"),
    "close_date": _("Close date"),
    "next_step": _("Next step"),
}

_AMOUNT: TypeAdapter[Decimal] = TypeAdapter(Annotated[Decimal, Field(ge=0, lt=10**15, decimal_places=2)])


class DealPayload(Payload):
    deal_id: str
    field: DealField
    value: str = Field(min_length=1, max_length=255)
    expected: str | None = None


@register
class UpdateOpportunity(CallActionKind[DealPayload]):
    name = "update_opportunity"
    position = 2
    label = _("Update deal")
    payload = DealPayload
    editable = ("deal_id", "field", "value")
    sellers_decide = False
    edit_form = "review.queue.call_forms.DealForm"
    details_template = "review/queue/details/deal.html"

    def summary(self, fields: Fields) -> str:
        return f"{fields['expected'] or '—'} → {fields['value'] or fields['spoken']}"

    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        allowed = allowed_fields()
        field = allowed[0] if allowed and "next_step" not in allowed else "next_step"
        return {"field": field, "value": one_line(words)}

    def resolve(self, transcript: Transcript, entry: dict[str, Any], checked: CheckedAction) -> Fields:
        named, spoken = words_in(entry, "field"), words_in(entry, "value")
        fields = {
            "deal_id": transcript.deal and transcript.deal.external_id,
            "field": checked.field or (named if named in FIELD_LABELS else "next_step"),
            "value": checked.value,
            "spoken": spoken,
        }
        return _bound(fields, transcript.deal)

    def rebind(self, action: CandidateAction, fields: Fields) -> Fields:
        return _bound(fields, action.deal)

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        final = fields | edits
        if not final["deal_id"]:
            raise Invalid(phrase("Choose the deal first."))
        deal, field = deal_with(final["deal_id"], actor), str(final["field"])
        _check_allowed(field)
        final["value"] = _canonical(deal, field, final["value"])
        closes = field == "stage" and any(s.closes and s.name == final["value"] for s in deal.stages())
        is_new = any(final[name] != fields[name] for name in self.editable)
        if closes and is_new and not (actor and actor.is_manager):
            raise Forbidden(phrase("Only a manager may turn a proposal into closing a deal."))
        return _bound(final, deal) if edits.keys() & {"deal_id", "field"} else final

    def cautions(self, action: CandidateAction, fields: Fields) -> list[Reason]:
        found, deal, started_at = super().cautions(action, fields), action.deal, call_of(action).started_at
        changed_at = deal.changed_at(fields["field"]) if deal else None
        if changed_at and started_at and changed_at > started_at:
            found.append(reason("changed", phrase("This field was changed in the CRM after the call.")))
        if deal and deal.is_closed:
            found.append(reason("closed", phrase("The deal is closed.")))
        return found

    def write(self, action: CandidateAction, payload: DealPayload) -> DealUpdate:
        return DealUpdate(
            **payload.model_dump(),
            said_at=call_of(action).started_at,
            deal_was_closed=deal_with(payload.deal_id).is_closed,
            source=source_of(action),
        )


def _bound(fields: Fields, deal: Deal | None) -> Fields:
    """The write replaces the value that the reviewer was shown, and no other."""
    return fields | {"expected": deal.value_of(fields["field"]) if deal else None}


def allowed_fields() -> list[str]:
    """Those that both the CRM and the policy let be changed."""
    allowed = Policy.of(UpdateOpportunity.name).fields
    possible = [field for field in FIELD_LABELS if directory.supports("deal_update", field)]
    return [field for field in possible if allowed is None or field in allowed]


def _check_allowed(field: str) -> None:
    if field not in FIELD_LABELS or not directory.supports("deal_update", field):
        raise Invalid(phrase("This CRM cannot change a deal's %(field)s.", field=field))
    allowed = Policy.of(UpdateOpportunity.name).fields
    if allowed is not None and field not in allowed:
        raise Forbidden(phrase("Policy does not allow changes to this field."))


def _canonical(deal: Deal, field: str, value: object) -> str:
    """A value as `Deal.value_of` would give it back."""
    text = "" if value is None else str(value).strip()
    if not text:
        raise Invalid(phrase("The call gives no usable value. Enter one, or reject the change."))
    if field == "stage":
        names = {stage.name.casefold(): stage.name for stage in deal.stages()}
        if text.casefold() not in names:
            raise Invalid(phrase("This deal's pipeline has no stage %(stage)s.", stage=text))
        return names[text.casefold()]
    if field == "amount":
        try:
            return f"{_AMOUNT.validate_python(text).normalize():f}"
        except ValidationError:
            raise Invalid(phrase("Write the amount as a plain number, such as 55000.50.")) from None
    if field == "close_date":
        return day_from(text).isoformat()
    return text
