"""A claim that the call goes on to decline, withdraw, hand over or move to another day."""

from collections.abc import Iterator

from core.values import Phrase, phrase
from extraction.checks.claims import Claim
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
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
    words = claim.words(remark.clause)
    if _moves_the_day(claim, remark):
        return phrase("Another day comes up later: “%(words)s”", words=words)
    if _hands_over(claim, remark):
        return phrase("Someone else may have taken it on: “%(words)s”", words=words)
    if _withdraws(remark) or _refuses(claim, remark):
        return phrase("Declined or taken back later: “%(words)s”", words=words)
    return None


def _withdraws(remark: Remark) -> bool:
    said = remark.clause
    if remark.elsewhere:
        return False
    if said.has("withdrawal"):
        return remark.where in {"trail", "reply"} or remark.points_at_it
    if remark.where == "nearby":
        return False
    return said.has("change", "objection") and (remark.where != "later" or remark.names_it)


def _refuses(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if not said.has("negation", "unable") or remark.where == "nearby":
        return False
    if remark.where == "later":
        return remark.names_it or (said.has("unable") and remark.points_at_it)
    if not first(said.body, "negation", "unable"):  # a bare "no"
        return remark.where == "reply" and not said.has("yes") and not _goes_on_kindly(claim, remark)
    repeats_the_act = bool(acts(said.terms) & claim.acts & {"send"}) or claim.has_its_verb(said)
    return remark.points_at_it or repeats_the_act or said.has("unable", "but")


def _goes_on_kindly(claim: Claim, remark: Remark) -> bool:
    """As "No, that's perfect" does."""
    following = next(claim.script.after(remark.clause), None)
    return following is not None and following.turn == remark.clause.turn and following.has("yes", "courtesy")


def _moves_the_day(claim: Claim, remark: Remark) -> bool:
    said, started_at = remark.clause, claim.script.call.started_at
    times = [
        term
        for term in said.terms
        if term.means("date") and term not in claim.times and not _is_an_hour(term)
    ]
    if not times or remark.elsewhere or (claim.commitment is None and not claim.times):
        return False
    promised = {resolve(time, started_at) for time in claim.times}
    if all(resolve(time, started_at) in promised for time in times):
        return False
    found = commitment_in(claim.script, said)
    if found and not found.acts & claim.acts and not said.has("change") and found.acts - {"handle"}:
        return False  # "Great, I'll read it on Monday."
    if remark.where == "nearby":
        return not said.keys and said.has("change", "but", "pronoun", "to_you")
    return (
        remark.names_it
        or not said.keys
        or said.has("change", "but")
        or (remark.points_at_it and not said.has("so"))
    )


def _hands_over(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if claim.commitment is None or remark.elsewhere or said in claim.acceptance:
        return False
    if said.has("handover"):
        return remark.where in {"trail", "reply"} or remark.points_at_it
    found = commitment_in(claim.script, said)
    if not found or not remark.points_at_it or not found.acts & (claim.acts | {"handle"}):
        return False
    if remark.where == "nearby" or (remark.where == "later" and not remark.names_it):
        return False
    people = claim.script.people
    if found.kind == "request":
        named = people.named(" ".join(found.opening.words)) if found.opening.means("name") else []
        return people.speaking_as(claim.speaker) not in named if named else said.speaker == claim.speaker
    speaker, owner = people.speaking_as(said.speaker), people.speaking_as(claim.speaker)
    if (
        speaker and owner and (speaker.side != owner.side or speaker.side is None)
    ):  # "I'll forward it to finance" takes nothing over
        return (
            "handle" in found.acts
            or said.has("alone")
            or (claim.has_its_verb(said) and bool(said.keys & claim.topic or speaker.side is None))
        )
    return said.speaker != claim.speaker


def _is_an_hour(time: Term) -> bool:
    """ "The afternoon is best" keeps the day."""
    said = {meaning for part in time.parts for meaning in part.sense.calendar or ()}
    return said <= {"hour", "hour_today", "oclock", "zone", "at", "by", "before", "until"} and bool(
        said & {"hour", "hour_today", "oclock"}
    )
