"""The opposite of what is claimed: "I won't be able to send it", 先别发."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        said = remark.clause
        if any(term.means("negation", "unable", "withdrawal") for term in said.body) and _denies(
            claim, remark
        ):
            yield claim.finding(
                "negated", phrase("Said with a no: “%(words)s”", words=claim.words(said)), said
            )


def _denies(claim: Claim, remark: Remark) -> bool:
    if remark.where != "lead":
        return remark.where == "own"
    following = next(claim.script.after(remark.clause))
    is_open_ended = remark.clause.has("unable", "speech", "withdrawal") or remark.clause.terms[-1].means(
        "embeds", "pronoun"
    )
    if remark.names_it or (not remark.clause.keys and is_open_ended):
        return True
    return following.joint == "none" and not following.lead_in
