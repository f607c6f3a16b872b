"""An "if" that is only good manners, and on which the promise does not wait."""

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.languages import Tag
from extraction.checks.terms import Term
from extraction.checks.times import meanings

_IN_ASKING_LEAVE: tuple[Tag, ...] = (
    "consents", "yes", "welcomes", "courtesy", "function", "auxiliary", "pronoun", "determiner",
    "preposition", "to_you", "request", "timing", "details",
)  # fmt: skip


def is_only_polite(claim: Claim, said: Clause) -> bool:
    if not said.has("condition") or said in claim.clauses:
        return False
    if said.sentence not in {claim.clauses[0].sentence, claim.request and claim.request.clause.sentence}:
        return False
    is_after = said.start > claim.clauses[-1].start
    return (is_after and said.has("aftercare") and not said.has("but", "date")) or _asks_leave(claim, said)


def _asks_leave(claim: Claim, said: Clause) -> bool:
    """As "if you allow" and 您看行的话 do, which a yes then settles."""
    cue = said.find("condition")
    if cue is None or not (said.is_han or cue.means("interrogative")) or said.has("proviso", "perfect"):
        return False
    is_put_to_them = said.has("consents") or (said.has("to_you", "request") and said.has("yes", "welcomes"))
    is_settled = (said.is_han and said.has("courtesy")) or (is_put_to_them and claim.is_agreed)
    return is_settled and all(term is cue or _is_mild(said, term) for term in said.body)


def _is_mild(said: Clause, term: Term) -> bool:
    if said.is_han and (term.means("idle") or (term.means("negation") and said.has("consents"))):
        return True  # 您要是觉得…, 不嫌…
    return term.means(*_IN_ASKING_LEAVE) or meanings(term) == ("day",)
