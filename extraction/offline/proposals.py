"""Actions in the contract's JSON, quoting the call's own words."""

import re

from core.values import Phrase, phrase
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.script import Script

Proposal = dict[str, object]

_MAX_QUOTE = 600


def proposal(action_type: str, reason: Phrase, evidence: list[str], **fields: object) -> Proposal:
    return {
        "action_type": action_type,
        **fields,
        "evidence": evidence,
        "reason": str(reason),
        "confidence": 1,
    }


def text_of(script: Script, start: int, end: int) -> str:
    return re.sub(r"[\s\x00\ud800-\udfff]+", " ", script.text[start:end]).strip()


def quote(script: Script, clauses: list[Clause]) -> str:
    """From the first clause to the last, or as many whole words of them as a quote should hold."""
    start = clauses[0].start
    ends = [term.end for clause in clauses for term in clause.terms if term.end - start <= _MAX_QUOTE]
    return text_of(script, start, max(ends, default=start + _MAX_QUOTE))


def nothing_to_do(script: Script) -> Proposal:
    nearest = max(reversed(list(script)), key=lambda clause: _nearness(script, clause), default=None)
    words = quote(script, script.sentence(nearest.sentence)[nearest.place :]) if nearest else ""
    evidence = words or text_of(script, 0, len(script.text))[:_MAX_QUOTE] or "…"
    return proposal("no_action", phrase("Nobody made a firm commitment."), [evidence]) | {"confidence": 0.6}


def _nearness(script: Script, clause: Clause) -> int:
    """How close a clause comes to being a next step."""
    signs = (
        commitment_in(script, clause) is not None,
        clause.has("date"),
        clause.has("verb") and clause.has("self", "suggestion", "hedge"),
        clause.has("hedge", "caveat", "next_step"),
        bool(clause.keys),
    )
    return sum(signs)
