"""What the checks conclude about a response."""

from datetime import date
from typing import Literal

from pydantic import computed_field

from core.values import Phrase, Value
from extraction.contract import DealField
from extraction.response import ResponseFault

Verdict = Literal["clean", "doubtful", "refused"]

FindingCode = Literal[
    "no_commitment",
    "hedged",
    "conditional",
    "negated",
    "retracted",
    "already_done",
    "reported",
    "gap",
    "instruction",
    "inexact_quote",
    "title_unsupported",
    "owner_unsupported",
    "date_unsupported",
    "date_vague",
    "date_ambiguous",
    "date_past",
    "value_unsupported",
    "closes_deal",
    "recipient_unsupported",
    "duplicate",
    "contradicted",
    "contract",
    "quote_not_found",
]


class Span(Value):
    """Words of a call: a turn's index, and code points in its text."""

    turn: int
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.turn == other.turn and self.start < other.end and other.start < self.end


class Finding(Value):
    code: FindingCode
    phrase: Phrase
    span: Span | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        return str(self.phrase)


class CheckedAction(Value):
    """One proposed action: its verdict, where its quotes are, and the fields that the call supports."""

    action_type: str | None
    verdict: Verdict
    findings: list[Finding] = []
    evidence: list[Span] = []
    owner: str | None = None
    due_date: date | None = None
    date_readings: list[date] = []
    field: DealField | None = None
    value: str | None = None
    recipient: str | None = None
    address: str | None = None


class Verification(Value):
    status: Literal["ok"] | ResponseFault
    error: str | None = None
    actions: list[CheckedAction] = []
