"""What the actions of a call have in common."""

from abc import abstractmethod
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from django.utils import timezone

from core.errors import Invalid
from core.links import absolute
from core.models import User
from core.values import phrase
from crm_sync.models import Deal
from crm_sync.writes import Source
from extraction.call import Call
from extraction.intake import YEARS
from extraction.models import Revision, Transcript
from extraction.verdicts import CheckedAction
from review.access import may_see
from review.highlights import shown_turns
from review.kinds.base import ActionKind, Fields, P
from review.models import CandidateAction, ReviewOptions
from review.rule import Reason, reason


class CallActionKind(ActionKind[P]):
    from_pipeline = True
    evidence_template = "review/queue/evidence/call.html"

    @abstractmethod
    def resolve(self, transcript: Transcript, entry: dict[str, Any], checked: CheckedAction) -> Fields:
        """The fields that a reviewer sees. `entry` is the model's, and may break the contract."""

    @abstractmethod
    def draft(self, call: Call, words: str, speaker: str | None) -> dict[str, Any]:
        """This type's part of the contract, to start from when a person adds an action at these words."""

    def evidence_context(self, action: CandidateAction, *, whole: bool) -> dict[str, Any]:
        call, assessment = call_of(action), action.current
        doubts = [finding.span for finding in assessment.text.findings if finding.span]
        revision = Revision.objects.select_related("text").filter(pk=assessment.revision_id or 0).first()
        turns = call.lazy_turns(revision)
        shown = shown_turns(turns, assessment.text.evidence, doubts, whole=whole)
        return {"call": call, "turns": shown, "has_doubts": bool(doubts), "left_out": len(turns) - len(shown)}

    def cautions(self, action: CandidateAction, fields: Fields) -> list[Reason]:
        transcript, found = call_of(action), []
        if not transcript.linked:
            found.append(reason("unlinked", phrase("Nobody has said yet which deal this call belongs to.")))
        if transcript.started_at is None:
            return [*found, reason("undated", phrase("The call has no date."))]
        age = timezone.now() - transcript.started_at
        if age > timedelta(days=ReviewOptions.load().stale_days):
            found.append(reason("stale", phrase("The call is %(days)s days old.", days=age.days)))
        return found


def call_of(action: CandidateAction) -> Transcript:
    assert action.transcript
    return action.transcript


def source_of(action: CandidateAction) -> Source:
    run = action.current.proposal.run
    return Source(
        call_id=call_of(action).key,
        pipeline_version=run.pipeline_version if run else "added by a reviewer",
        quotes=action.current.text.quotes,
        link=absolute(action.get_absolute_url()),
    )


def words_in(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    return value.strip() if isinstance(value, str) else ""


def one_line(text: str, limit: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def deal_with(deal_id: object, actor: User | None = None) -> Deal:
    deal = Deal.objects.current().select_related("stage").filter(external_id=str(deal_id)).first()
    if deal is None or not may_see(actor, deal):
        raise Invalid(phrase("The CRM has no deal %(id)s.", id=deal_id))
    return deal


def day_from(value: object) -> date:
    """A day that a person gave. A browser's date field takes "26" for the year 26."""
    with suppress(ValueError):
        day = date.fromisoformat(str(value))
        if day.year in YEARS:
            return day
    raise Invalid(phrase("Write the date as year, month and day, such as 2027-03-31."))
