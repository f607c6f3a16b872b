"""A claim that the call goes on to decline, withdraw, hand over or move to another day."""

from collections.abc import Iterator

from core.values import Phrase, phrase
from extraction.checks.answers import agrees
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
from extraction.checks.findings.owner import delegate
from extraction.checks.mentions import mention_in
from extraction.checks.remarks import Remark
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.where in {"trail", "reply", "nearby", "later"} and (
            message := _what_changed(claim, remark)
        ):
            yield claim.finding("retracted", message, remark.clause)


def _what_changed(claim: Claim, remark: Remark) -> Phrase | None:
    if remark.elsewhere:
        return None
    if _moves_the_day(claim, remark):
        return phrase("Another day comes up later: “%(words)s”", words=claim.words(remark.clause))
    if _hands_over(claim, remark):
        return phrase("Someone else may have taken it on: “%(words)s”", words=claim.words(remark.clause))
    if _withdraws(claim, remark) or _refuses(claim, remark) or _reconsiders(claim, remark):
        return phrase("Declined or taken back later: “%(words)s”", words=claim.words(remark.clause))
    return None


def _withdraws(claim: Claim, remark: Remark) -> bool:
    said, is_close = remark.clause, remark.where in {"trail", "reply"}
    if said.has("withdrawal"):
        return is_close or remark.points_at_it
    if (
        remark.names_it
        and said.has("drops")
        and not claim.has_its_verb(said)
        and not said.has("to_you", "date")
    ):
        return True
    if is_close or remark.names_it:
        return said.has("change", "objection")
    return remark.is_afterthought and said.has("objection") and said.has("but", "turnabout")


def _reconsiders(claim: Claim, remark: Remark) -> bool:
    """The thing comes up again with "actually", "for now" or "let's", in words that do not repeat the promise."""
    said = remark.clause
    if (
        not remark.names_it
        or claim.commitment is None
        or said.is_question
        or mention_in(claim, said) != "plain"
    ):
        return False
    found = commitment_in(claim.script, said)
    if found and (found.acts & (claim.acts | {"review", "contact"}) or found.kind != "suggestion"):
        return False
    lead = claim.script.sentence(said.sentence)[max(said.place - 2, 0) : said.place]
    turns_about = said.has("turnabout") or any(clause.has("turnabout") and not clause.keys for clause in lead)
    is_put_off = first(said.body, "for_now") is not None and not acts(said.terms) & {"review"}
    return is_put_off or said.has("suggestion") or (turns_about and not said.has("describes", "date"))


def _refuses(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if not said.has("negation", "unable"):
        return False
    if remark.where == "later":
        return remark.names_it or (said.has("unable", "sends") and remark.points_at_it)
    if remark.where == "nearby":
        is_owners = said.speaker == claim.speaker and said.has("unable") and said.has("pronoun", "date")
        is_turned = remark.is_afterthought and said.has("unable", "turnabout") and bool(said.body)
        return (
            (is_owners or is_turned)
            and remark.points_at_it
            and not said.has("idle")
            and claim.is_finished(said)
        )
    if not first(said.body, "negation", "unable"):  # a bare "no"
        is_answer = remark.where == "reply" or said.turn > claim.clauses[-1].turn
        return is_answer and not said.terms[-1].means("yes") and not _goes_on_kindly(claim, remark)
    repeats_the_act = (said.has("sends") and "send" in claim.acts) or claim.has_its_verb(said)
    return remark.points_at_it or repeats_the_act or said.has("unable", "but")


def _goes_on_kindly(claim: Claim, remark: Remark) -> bool:
    """As "No, that's perfect" does."""
    following = next(claim.script.after(remark.clause), None)
    return (
        following is not None
        and following.turn == remark.clause.turn
        and following.has("yes", "courtesy", "accepts")
    )


def _moves_the_day(claim: Claim, remark: Remark) -> bool:
    said, started_at = remark.clause, claim.script.call.started_at
    times = [
        term
        for term in said.terms
        if term.means("date") and term not in claim.times and not _is_an_hour(term)
    ]
    if not times or (claim.commitment is None and not claim.times):
        return False
    promised = {resolve(time, started_at) for time in claim.times}
    if all(resolve(time, started_at) in promised for time in times):
        return False
    found = commitment_in(claim.script, said)
    if found and not found.acts & claim.acts and not said.has("change") and found.acts - {"handle"}:
        return False  # "Great, I'll read it on Monday."
    if remark.where == "nearby":
        is_passing = said.is_question and not said.has("change", "pronoun", "verb", "yes", "courtesy")
        points_back = said.has("change", "but", "pronoun", "to_you") or (
            said.has("subject") and said.has("auxiliary") and not said.has("self")
        )
        return not said.keys and not is_passing and (remark.is_afterthought or points_back)
    if remark.names_it or said.has("change", "but"):
        return True
    if said.speaker != claim.speaker and _is_their_own_diary(claim, said, times[0]):
        return False
    return not said.keys or (remark.points_at_it and not said.has("so"))


def _is_their_own_diary(claim: Claim, said: Clause, time: Term) -> bool:
    """As "Great, we meet on Monday" is, where "We need it by Wednesday" is not."""
    started_at = claim.script.call.started_at
    theirs, promised = resolve(time, started_at).day, [resolve(own, started_at).day for own in claim.times]
    is_sooner = any(theirs and day and theirs < day for day in promised)
    is_theirs = said.opens_with("self") or said.has("describes")
    return agrees(claim.answer) and is_theirs and not is_sooner and not said.is_question


def _hands_over(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if claim.commitment is None or said in claim.acceptance:
        return False
    if said.has("handover"):
        is_close = remark.where in {"trail", "reply"} or remark.is_afterthought
        return is_close or (
            remark.points_at_it and (remark.where == "later" or said.has("name", "turnabout"))
        )
    if remark.where in {"trail", "reply"} or remark.names_it or remark.is_afterthought:
        if delegate(claim, said) and remark.points_at_it and acts(said.terms) & claim.acts:
            return True
    found = commitment_in(claim.script, said)
    if not found or not remark.points_at_it or not found.acts & (claim.acts | {"handle"}):
        return False
    if remark.where in {"nearby", "later"} and not remark.names_it and not remark.is_afterthought:
        return False
    people = claim.script.people
    if found.kind == "request" and found.opening is found.verb and not said.has("pronoun"):
        return False  # a recap: "Quote from me on Friday."
    if found.kind == "request":
        named = people.named(" ".join(found.opening.words)) if found.opening.means("name") else []
        return people.speaking_as(claim.speaker) not in named if named else said.speaker == claim.speaker
    speaker, owner = people.speaking_as(said.speaker), people.speaking_as(claim.speaker)
    if (
        speaker and owner and (speaker.side != owner.side or speaker.side is None)
    ):  # "I'll forward it to finance" takes nothing over
        if said.has("alone"):
            return True
        if (
            remark.where == "nearby"
            or first(found.rest, "receiver")
            or said.keys - claim.said
            or said.has("hedge")
        ):
            return False
        return found.acts == {"handle"} or (
            claim.has_its_verb(said) and bool(said.keys & claim.topic or speaker.side is None)
        )
    return said.speaker != claim.speaker


def _is_an_hour(time: Term) -> bool:
    """ "The afternoon is best" keeps the day."""
    said = {meaning for part in time.parts for meaning in part.sense.calendar or ()}
    return said <= {"hour", "hour_today", "oclock", "zone", "at", "by", "before", "until"} and bool(
        said & {"hour", "hour_today", "oclock"}
    )
