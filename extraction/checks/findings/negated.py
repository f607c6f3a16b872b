"""The opposite of what is claimed: "I won't be able to send it", 先别发."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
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
    if _is_a_reassurance(claim, remark.clause) or _answers_another_question(remark):
        return False
    if _is_why_they_ask(claim, remark.clause):
        return False
    is_open_ended = remark.clause.has("unable", "speech", "withdrawal") or remark.clause.terms[-1].means(
        "embeds", "pronoun"
    )
    is_all_about_it = remark.names_it and (is_open_ended or len(remark.clause.keys - claim.said) < 3)
    if (is_all_about_it and not remark.clause.has("not_yet")) or (not remark.clause.keys and is_open_ended):
        return True
    is_joined = following.joint == "none" and not following.lead_in
    return is_joined and (is_open_ended or claim.script.is_punctuated(following.turn))


def _is_why_they_ask(claim: Claim, said: Clause) -> bool:
    """As the first half of "we can't reconcile the account, could you send a statement?" is."""
    request = claim.commitment if claim.acceptance else None
    is_asked = (
        request is not None and request.opening.means("request") and not request.opening.means("to_you")
    )
    return is_asked and bool(said.keys) and not said.has("withdrawal", "speech", "forbids", "embeds", "wants")


def _answers_another_question(remark: Remark) -> bool:
    """As the first words of "no they can't i'll send the white paper" do."""
    said = remark.clause
    is_of_others = not (remark.names_it or said.has("self", "it_is", "speech") or said.is_han)
    return said.joint == "turn" and said.terms[0].means("no") and is_of_others


def _is_a_reassurance(claim: Claim, said: Clause) -> bool:
    """As "don't worry about it" and "you don't have to" are, just before a promise."""
    to_the_listener = said.opens_with("to_you", "forbids", "withdrawal") and not said.has("speech", "self")
    return claim.is_promised and to_the_listener and not said.keys and not said.terms[-1].means("embeds")
