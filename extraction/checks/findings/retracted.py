"""A claim that the call goes on to decline or withdraw."""

from collections.abc import Iterator
from itertools import islice

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.mentions import mention_in
from extraction.checks.remarks import Remark, afterwards, is_past_the_answer
from extraction.checks.terms import first
from extraction.checks.topics import acts
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in afterwards(remarks):
        if _undoes(claim, remark):
            message = phrase("Declined or taken back later: “%(words)s”", words=claim.words(remark.clause))
            yield claim.finding("retracted", message, remark.clause)


def _undoes(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if said.has("unsays") and not remark.drifted:
        return True
    if claim.answer and said.speaker == claim.speaker and _denies_that_it_is_firm(claim, said):
        return True
    if is_past_the_answer(claim, remark):
        return (
            said.has("withdrawal")
            and said.keys <= claim.said
            and not (remark.drifted or said.has("courtesy"))
        )
    return _withdraws(claim, remark) or _refuses(claim, remark) or _reconsiders(claim, remark)


def _denies_that_it_is_firm(claim: Claim, said: Clause) -> bool:
    """As "Not really" does, after "Is that definite?"."""
    asked = claim.answer[-1]
    what_it_is = claim.commitment is None and asked.has("pronoun", "it_is", "asks")  # "And that's for ours?"
    is_the_answer = (
        asked.is_question and (asked.has("firmness") or what_it_is) and said.turn == asked.turn + 1
    )
    return is_the_answer and said.has("negation") and not said.keys


def _withdraws(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if said.has("withdrawal"):
        return (remark.points_at_it or remark.is_in_the_exchange) and not _is_about_the_listener(remark)
    if remark.names_it and said.has("drops") and not claim.has_its_verb(said):
        return not said.has("to_you") and not (said.has("date") and said.has("will"))
    if remark.is_in_the_exchange or remark.names_it:
        is_paperwork = claim.commitment is None and said.has("contract") and said.has("self")  # 我改合同
        is_changed = any(t.means("change", "objection") and not t.means("alarm") for t in said.terms)
        is_the_task = said in claim.acceptance and "revise" in claim.acts and not said.has("date")  # 好，我改
        return is_changed and not (said.has("courtesy", "sequel") or is_paperwork or is_the_task)
    return False


def _refuses(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if not said.has("negation", "unable"):
        return False
    repeats_the_act = (said.has("sends") and "send" in claim.acts) or claim.has_its_verb(said)
    if remark.where == "later":
        repeats_the_act = repeats_the_act or (said.is_han and bool(acts(said.terms) & claim.acts))
        return remark.names_it or (remark.points_at_it and (said.has("unable") or repeats_the_act))
    if not first(said.body, "negation", "unable"):  # a bare "no"
        is_answer = not said.is_question and (remark.where == "reply" or said.turn > claim.clauses[-1].turn)
        is_kind = said.terms[-1].means("yes") or _goes_on_kindly(claim, said)
        return is_answer and not is_kind and not _answers_another_question(claim, said)
    if repeats_the_act or claim.is_contradicted_by(said):
        return True
    if _is_about_the_listener(remark):
        return False
    return remark.points_at_it or said.has("unable") or (remark.where == "trail" and said.opens_with("it_is"))


def _is_about_the_listener(remark: Remark) -> bool:
    """As "You don't need to sign anything" is."""
    return remark.where == "trail" and remark.clause.opens_with("to_you") and not remark.names_it


def _answers_another_question(claim: Claim, said: Clause) -> bool:
    """As a "No" to "Anything else I can help with?" does."""
    asked = next((clause for clause in islice(claim.script.before(said), 4) if clause.turn < said.turn), None)
    if asked is None or asked.sentence == claim.clauses[-1].sentence:
        return False
    return asked.is_question and asked.speaker == claim.speaker and not asked.has("courtesy", "yes", "date")


def _goes_on_kindly(claim: Claim, said: Clause) -> bool:
    """As "No, that's perfect" does."""
    following = next(claim.script.after(said, turns=0), None)
    return following is not None and following.has("yes", "courtesy", "accepts")


def _reconsiders(claim: Claim, remark: Remark) -> bool:
    """The thing comes up again with "actually", "for now" or a verdict on it."""
    said = remark.clause
    if not remark.names_it or not claim.commitment or said.is_question or mention_in(claim, said) != "plain":
        return False
    found = commitment_in(claim.script, said)
    if found and (found.kind != "suggestion" or found.acts & (claim.acts | {"review", "contact"})):
        return False
    if said.has("suggestion") or (first(said.body, "for_now") and "review" not in acts(said.terms)):
        return True
    if said.has("describes", "date", "condition", "welcomes", "yes", "thanks"):
        return False
    lead = claim.script.sentence(said.sentence)[max(said.place - 2, 0) : said.place]
    turns_about = said.has("turnabout") or any(clause.has("turnabout") and not clause.keys for clause in lead)
    return turns_about or (remark.where == "later" and _passes_a_verdict(claim, said))


def _passes_a_verdict(claim: Claim, said: Clause) -> bool:
    """As "the briefing is overkill" and 样品我们有现成的 do, in words that no list may hold."""
    verb = said.find("auxiliary")
    if verb is None or said.has("will", "past") or said.speaker == claim.speaker or claim.is_bystanders(said):
        return False
    rest = said.terms[said.terms.index(verb) + 1 :]
    is_short = 0 < len(rest) <= 4 and not rest[0].means("preposition")
    return is_short and any(not term.tags for term in rest) and bool(said.keys & claim.heads or said.is_han)
