from datetime import date, datetime
from typing import Annotated, Any, Self

from ninja import Schema
from pydantic import Field

from extraction.verdicts import Span
from review import routing
from review.models import CandidateAction

Id = Annotated[int, Field(ge=0, lt=2**63)]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=500)
    before: Id | None = Field(None, description="The `next` of the previous page")


class Problem(Schema):
    detail: str


class Remark(Schema):
    code: str
    message: str
    span: Span | None = None


class ActionOut(Schema):
    id: int
    version: int
    action_type: str
    verdict: str
    state: str
    call_id: str | None
    confidence: float | None
    fields: dict[str, Any] = Field(description="What approving sends or, once approved, what was approved")
    findings: list[Remark]
    reasons: list[Remark] = Field(description="Why it went where it went")
    evidence: list[Span]
    quotes: list[str]
    date_readings: list[date]
    with_seller_until: datetime | None = Field(description="Until then it is out of the reviewers' queue")
    merged_into: int | None = Field(description="The checklist that superseded it")

    @classmethod
    def of(cls, action: CandidateAction) -> Self:
        action = routing.refreshed(action)
        text = action.current.text
        approvals = [each for each in action.decisions.all() if each.kind == each.Kind.APPROVE]
        is_approved = approvals and action.state == action.State.APPROVED
        return cls(
            id=action.pk,
            version=action.version,
            action_type=action.action_type,
            verdict=action.current.verdict,
            state=action.state,
            call_id=action.transcript.key if action.transcript else None,
            confidence=action.current.proposal.confidence,
            fields=max(approvals, key=lambda each: each.pk).text.fields if is_approved else text.fields,
            findings=[Remark(code=each.code, message=each.message, span=each.span) for each in text.findings],
            reasons=[
                Remark(code=each.code, message=str(each.phrase)) for each in action.current.open_reasons
            ],
            evidence=text.evidence,
            quotes=text.quotes,
            date_readings=text.date_readings,
            with_seller_until=action.with_seller_until if action.in_queue else None,
            merged_into=action.merged_into_id,
        )
