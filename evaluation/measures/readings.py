"""What a pipeline made of one call, once the checks and the policy have had their say."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from core.text import storable
from core.values import Phrase, Value
from evaluation.measures.examples import Item
from extraction.call import Call
from extraction.checks import check_actions
from extraction.contract import ACTION_TYPES
from extraction.verdicts import CheckedAction, Finding, Verdict
from review.rule import Destination, Facts, Rule, route

Rules = Mapping[str, Rule]


class Proposed(Item):
    verdict: Verdict
    confidence: float | None = None
    findings: list[Finding] = []
    route: Destination
    """Where the checks and the policy alone send it: a call's age, say, plays no part."""
    automatic: bool = False
    """Whether it would be approved if its type were `auto` at its threshold."""

    def has_finding(self, *codes: str) -> bool:
        return any(finding.code in codes for finding in self.findings)


class Effort(Value):
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost: Decimal | None = None


class Reading(Value):
    status: str = "ok"
    error: Phrase | None = None
    entries_json: str = "[]"
    """The model's own entries, for a replay under other checks. As text, since they may hold NaN."""
    actions: list[Proposed] = []
    effort: Effort = Effort()


def judged(call: Call, entries: Sequence[Any], rules: Rules) -> list[Proposed]:
    checked = check_actions(call, entries)
    return [_proposed(call, *pair, rules) for pair in zip(entries, checked, strict=True)]


def _proposed(call: Call, entry: Any, checked: CheckedAction, rules: Rules) -> Proposed:
    said = entry if isinstance(entry, dict) else {}
    action_type = checked.action_type if checked.action_type in ACTION_TYPES else "unknown"
    confidence = None if checked.verdict == "refused" else said["confidence"]
    amounts = None
    if checked.field == "amount" and checked.value:
        amounts = (call.opportunity and call.opportunity.amount, Decimal(checked.value))
    facts = Facts(
        key="", verdict=checked.verdict, confidence=confidence, field=checked.field, amounts=amounts
    )
    rule = rules.get(action_type, Rule())
    return Proposed(
        **checked.model_dump(include={"owner", "recipient", "due_date", "field", "value", "verdict"}),
        action_type=action_type,
        title=storable(str(said.get("title") or said.get("subject") or ""))[:200],
        evidence=[call.turns[span.turn].text[span.start : span.end] for span in checked.evidence],
        spans=checked.evidence,
        confidence=confidence,
        findings=checked.findings,
        route=route(facts, rule).to,
        automatic=route(facts, rule.model_copy(update={"mode": "auto"})).to == "automatic",
    )
