"""A close date is the day on which someone says that this deal will be signed."""

from collections.abc import Iterator
from itertools import islice

from core.values import phrase
from extraction.checks.answers import agrees
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.terms import first
from extraction.checks.topics import is_topical
from extraction.verdicts import Finding


def find(quoted: list[Clause]) -> Clause | None:
    dated = [clause for clause in quoted if clause.has("date")]
    return next((clause for clause in dated if clause.has("signing")), dated[0] if dated else None)


def check(claim: Claim) -> Iterator[Finding]:
    said = claim.clauses[0]
    words = claim.words(said)
    if not _is_about_signing(claim, said):
        yield claim.finding(
            "value_unsupported", phrase("“%(words)s” is not about signing this deal.", words=words)
        )
    elif not _is_settled(claim, said):
        yield claim.finding("no_commitment", phrase("Nobody agreed to “%(words)s”.", words=words))


def _is_about_signing(claim: Claim, said: Clause) -> bool:
    found = commitment_in(claim.script, said)
    if said.has("other_paper") or (found and found.verb and found.verb.means("sends") and not said.is_han):
        return False
    if said.has("signing"):
        others = [
            term
            for at, term in enumerate(said.body)
            if is_topical(term)
            and not term.means("signing")
            and first(said.body[max(at - 3, 0) : at], "determiner")
        ]
        return (said.has("contract") or not others) and not is_with_another(said)
    asked = [clause for clause in islice(claim.script.before(said), 4) if clause.body][:2]
    return not said.keys and any(clause.has("signing") and not clause.has("other_paper") for clause in asked)


def is_with_another(said: Clause) -> bool:
    """As "We sign with the landlord" and 我们跟房东签合同 are."""
    for at, term in enumerate(said.terms):
        party = [other for other in said.terms[at + 1 : at + 3] if not other.means("determiner")][:1]
        if term.means("together") and party and not party[0].tags:
            return True
    return False


def _is_settled(claim: Claim, said: Clause) -> bool:
    """The buyer says so, or agrees."""
    speaker = claim.script.people.speaking_as(said.speaker)
    states = speaker is not None and speaker.side == "buyer" and not said.is_question
    return states or (speaker is not None and agrees(claim.answer))
