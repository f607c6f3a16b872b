"""A claim undone in words that no rule holds, as by "Oh, hang on, I am away. Call it Friday"."""

from collections.abc import Iterator

from core.values import Phrase, phrase
from extraction.checks.aftermath.facts import Facts
from extraction.checks.aftermath.scorecard import Weight, weigh
from extraction.checks.claims import Claim
from extraction.checks.mentions import is_far, mention_in
from extraction.checks.remarks import Remark
from extraction.verdicts import Finding, FindingCode

_MAX_MENTIONS = 8
_UNDOES = frozenset({"withdrawal", "calls_off", "needless", "unable", "change", "handover", "takes_over"})


def check(claim: Claim, remarks: list[Remark], weight: Weight | None = None) -> Iterator[Finding]:
    mentions = [remark.clause for remark in remarks if remark.where == "later" and remark.names_it]
    far = [said for said in mentions if is_far(claim, said) and said.keys & claim.topic]
    plain = [said for said in far if mention_in(claim, said) == "plain"][-_MAX_MENTIONS:]
    for each in (weight or weigh(claim), *(weigh(claim, said) for said in plain)):
        if each.is_doubtful and (reading := each.heaviest):
            code, message = _named(reading.facts["own"], claim.words(reading.clause))
            yield claim.finding(code, message, reading.clause)


def _named(facts: Facts, words: str) -> tuple[FindingCode, Phrase]:
    if "new_day_for_it" in facts:
        return "retracted", phrase("Another day comes up later: “%(words)s”", words=words)
    if not facts & _UNDOES:
        if facts & {"pretence", "jokes"}:
            return "no_commitment", phrase("This may be an example or a role play: “%(words)s”", words=words)
        if facts & {"condition", "proviso", "approval", "awaits"}:
            return "conditional", phrase("Conditional: “%(words)s”", words=words)
        if facts & {"hedge", "caveat", "unsure"}:
            return "hedged", phrase("Not firm: “%(words)s”", words=words)
        if facts & {"done", "found"}:
            return "already_done", phrase("This may be done already: “%(words)s”", words=words)
    return "retracted", phrase("What follows may take it back: “%(words)s”", words=words)
