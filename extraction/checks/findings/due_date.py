"""A date is set only where this commitment's own words name one day."""

from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.deadlines import Deadline, resolve
from extraction.checks.quotes import Place
from extraction.checks.spelling import is_han, words
from extraction.checks.terms import Term
from extraction.checks.times import meanings
from extraction.verdicts import Finding


@dataclass(frozen=True)
class Dated:
    day: date | None = None
    readings: list[date] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def check(claim: Claim, said: str | None) -> Dated:
    if not said or not said.strip():
        return _left_out(claim)
    started_at = claim.script.call.started_at
    terms = claim.script.read(said)
    copied = [resolve(term, started_at) for term in terms if term.means("date", "period")]
    times = claim.deadlines
    spoken = next((time for time in times if resolve(time, started_at) in copied), None)
    if spoken is None or not any(_shares_words(time, terms) for time in (spoken, *_asked_for(claim))):
        return _not_said(claim, said, times)
    deadline = resolve(spoken, started_at)
    if other := next((time for time in times if resolve(time, started_at) != deadline), None):
        readings = sorted({day for time in times for day in resolve(time, started_at).readings})
        message = phrase(
            "Two times are given: “%(one)s” and “%(other)s”.",
            one=claim.words(spoken),
            other=claim.words(other),
        )
        return Dated(None, readings, [claim.finding("date_ambiguous", message, other)])
    if len(set(copied)) > 1 or not _is_all_said(claim, terms):
        return _not_said(claim, said, times)
    return _dated(claim, spoken, deadline)


def _asked_for(claim: Claim) -> list[Term]:
    """The request's words for the same day: "…today?" "I'll do it right after this."."""
    return [term for term in claim.request.clause.terms if term.means("date")] if claim.request else []


def _dated(claim: Claim, spoken: Term, deadline: Deadline) -> Dated:
    said = _with_its_event(claim, spoken)
    match deadline.kind:
        case "day":
            return Dated(deadline.day)
        case "ambiguous":
            message = phrase("“%(words)s” does not settle which day is meant.", words=said)
            return Dated(None, list(deadline.readings), [claim.finding("date_ambiguous", message, spoken)])
        case "past":
            message = phrase("“%(words)s” was already past on the day of the call.", words=said)
            return Dated(findings=[claim.finding("date_past", message, spoken)])
        case "no_call_date":
            message = phrase("The call has no date, so “%(words)s” cannot be placed.", words=said)
        case "vague":
            message = phrase("Promised for “%(words)s”: no date set.", words=said)
    return Dated(findings=[claim.finding("date_vague", message, spoken)])


def _with_its_event(claim: Claim, spoken: Term) -> str:
    """The time in "within two days of signing" ends at "of"."""
    last = spoken.parts[-1] if spoken.parts else spoken
    if not (last.means("source") or meanings(last) in {("before",), ("after",)}) or is_han(last.words[0]):
        return claim.words(spoken)
    clause = claim.script.clauses(spoken.start, spoken.end)[0]
    return claim.words(Place(spoken.start, clause.end))


def _left_out(claim: Claim) -> Dated:
    """A word such as 这就 is as much manner as deadline, so a model may leave it out."""
    stated = [time for time in claim.times if not time.parts[0].means("purpose", "at_once")] or _events(claim)
    if not stated:
        return Dated()
    message = phrase("A deadline was given and left out: “%(words)s”.", words=claim.words(stated[0]))
    return Dated(findings=[claim.finding("date_unsupported", message, stated[0])])


def _not_said(claim: Claim, said: str, times: list[Term]) -> Dated:
    """Words that were said of it, but are no known time, are vague: "before the board meets"."""
    started_at = claim.script.call.started_at
    heard = "".join(word for term in claim.terms for word in words(claim.words(term)))
    names_a_day = any(
        resolve(time, started_at).day for time in (*times, *claim.script.read(said)) if time.parts
    )
    if "".join(words(said)) in heard and (
        not names_a_day or (times and not resolve(times[0], started_at).day)
    ):
        if times:
            return _dated(claim, times[0], resolve(times[0], started_at))
        message = phrase("Promised for “%(words)s”: no date set.", words=said)
        return Dated(findings=[claim.finding("date_vague", message)])
    message = phrase("“%(words)s” was not said of this.", words=said)
    return Dated(findings=[claim.finding("date_unsupported", message, next(iter(times), None))])


def _shares_words(spoken: Term, copied: list[Term]) -> bool:
    """The model copies words. A date that it worked out itself was never said."""
    said = {meaning for part in spoken.parts for meaning in (*meanings(part), part.number, part.words)}
    parts = [
        part
        for term in copied
        for part in term.parts
        if part.sense.calendar not in ((), ("by",), ("before",), ("until",))
    ]
    return all(
        part.words in said
        or (part.number is not None and part.number in said)
        or (meanings(part) and set(meanings(part)) <= said)
        for part in parts
    )


def _is_all_said(claim: Claim, copied: list[Term]) -> bool:
    heard = {word for term in claim.terms for word in term.words}
    rest = [term for term in copied if not term.means("date", "period", "comma", "preposition", "determiner")]
    return all(heard.issuperset(term.words) and not term.means("condition", "hedge") for term in rest)


def _events(claim: Claim) -> list[Term]:
    """A deadline that no calendar holds: "before the board meeting"."""
    return [
        term
        for term, following in pairwise(claim.terms)
        if meanings(term) in {("by",), ("before",)}
        and not term.means("purpose", "details")
        and following.means("determiner")
    ]
