"""Words are missing at the evidence, and they could have been "if" or "not"."""

from collections.abc import Iterator
from itertools import islice

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    script, first, last = claim.script, claim.clauses[0], claim.clauses[-1]
    beside = islice(script.before(first, turns=0), 1)
    close = [
        remark.clause
        for remark in remarks
        if remark.where in {"own", "lead"}
        or (remark.where in {"trail", "reply"} and remark.clause.turn <= last.turn + 1)
    ]
    for clause in (*beside, *close, *claim.acceptance[:3]):
        if missing := clause.find("gap"):
            yield claim.finding(
                "gap", phrase("Words are missing here: “%(words)s”", words=claim.words(clause)), missing
            )
    ending = last.terms[-1]
    if _ends_turn(claim) and ending.means("but", "unfinished") and not ending.means("afterword"):
        yield claim.finding(
            "gap", phrase("The sentence is cut off: “%(words)s”", words=claim.words(last)), last
        )
    for clause in close:
        following = next(script.after(clause), None)
        if (
            not clause.body
            and clause.terms[-1].means("but")
            and not script.is_an_afterword(clause)
            and (not following or following.turn != clause.turn)
        ):
            yield claim.finding(
                "gap", phrase("The sentence is cut off: “%(words)s”", words=claim.words(clause)), clause
            )


def _ends_turn(claim: Claim) -> bool:
    following = next(claim.script.after(claim.clauses[-1]), None)
    return following is None or following.turn != claim.clauses[-1].turn
