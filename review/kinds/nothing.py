"""The two outcomes that write nothing."""

from typing import Any, ClassVar

from django.utils.translation import gettext_lazy as _

from core.errors import Invalid
from core.values import phrase
from extraction.call import Call
from extraction.models import Transcript
from extraction.verdicts import CheckedAction
from review.kinds.base import Fields, Payload, register
from review.kinds.call import CallActionKind
from review.models import CandidateAction
from review.rule import Reason


@register
class NoAction(CallActionKind[Payload]):
    name = "no_action"
    position = 4
    label = _("Nothing to do")
    payload = Payload
    sellers_decide: ClassVar[bool | None] = True
    details_template = "review/queue/details/nothing.html"

    def summary(self, fields: Fields) -> str:
        return ""

    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        return {}

    def resolve(self, transcript: Transcript, entry: dict[str, Any], checked: CheckedAction) -> Fields:
        return {}

    def cautions(self, action: CandidateAction, fields: Fields) -> list[Reason]:
        return []  # With nothing to write, the call's deal and age do not matter.

    def write(self, action: CandidateAction, payload: Payload) -> None:
        return None


@register
class Unknown(NoAction):
    """An entry with no type that the contract knows. It is kept as refused."""

    name = "unknown"
    label = _("Unknown action")
    modes = ()
    sellers_decide = None

    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        raise Invalid(phrase("This action has no known type. Add a new one from the transcript instead."))
