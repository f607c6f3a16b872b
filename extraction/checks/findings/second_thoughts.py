"""A claim undone a few turns on, without being named, as by "Oh, hang on, I am away. Call it Friday"."""

from collections.abc import Iterator

from core.values import Phrase, phrase
from extraction.checks.aftermath.facts import Facts
from extraction.checks.aftermath.scorecard import Weight, weigh
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.verdicts import Finding, FindingCode

_UNDOES = frozenset({"withdrawal", "calls_off", "needless", "unable", "change", "handover", "takes_over"})


def check(claim: Claim, remarks: list[Remark], weight: Weight | None = None) -> Iterator[Finding]:
    weight = weight or weigh(claim)
    if weight.is_doubtful and (reading := weight.heaviest):
        code, message = _named(reading.facts["own"], claim.words(reading.clause))
        yield claim.finding(code, message, reading.clause)


def _named(facts: Facts, words: str) -> tuple[FindingCode, Phrase]:
    if not facts & _UNDOES:
        if facts & {"pretence", "jokes"}:
            return "no_commitment", phrase("This may be an example or a role play: “%(words)s”", words=words)
        if facts & {"condition", "proviso", "approval", "awaits"}:
            return "conditional", phrase("Conditional: “%(words)s”", words=words)
        if facts & {"hedge", "caveat", "unsure"}:
            return "hedged", phrase("Not firm: “%(words)s”", words=words)
        if facts & {"done", "found"}:
            return "already_done", phrase("This may be done already: “%(words)s”", words=words)
    if "another_day" in facts:
        return "retracted", phrase("Another day comes up later: “%(words)s”", words=words)
    return "retracted", phrase("What follows may take it back: “%(words)s”", words=words)
