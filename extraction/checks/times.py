"""Finds the stretches of a sentence that speak of time, and makes each one term.

A stretch is taken whole, so that "Friday" is never read out of "the Friday after next". It becomes a
`date`, or a `period` where it only describes something: "the March invoice", 上个月的对账单.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from extraction.checks.languages import Sense
from extraction.checks.terms import Term, first

NUMERIC_DATE = re.compile(r"[0-9]{1,4}(?:([/.-])[0-9]{1,2}\1[0-9]{1,4}|/[0-9]{1,2})")
CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?")
UNITS = {"minute", "hours", "day", "workday", "week", "fortnight", "month", "year"}

_COUNTED = UNITS | {"oclock", "nth_month", "nth_day"}
_DAYS = {"today", "tomorrow", "yesterday", "hour_today", "vague"}
_PLACES_A_UNIT = {
    "in",
    "within",
    "afterwards",
    "ago",
    "later",
    "this",
    "next",
    "last",
    "coming",
    "end",
    "part",
}
_RELATIVE_TO = {"before", "after", "from"}
_NEVER_FIRST = {"or", "until", "within", "ago", "oclock", "zone", "nth_day", "afterwards"}
_NEVER_LAST = {"by", "at", "in", "or", "this", "coming", "next", "last", "start", "few", *_RELATIVE_TO}
_ONLY_PLACES = _NEVER_LAST | _PLACES_A_UNIT

_LONGEST_LEAD = 8  # terms

_DATE = Sense(frozenset({"date"}))
_PERIOD = Sense(frozenset({"period"}))


def with_times(terms: list[Term]) -> list[Term]:
    if not _could_name_a_time(terms):
        return terms
    merged: list[Term] = []
    done = 0
    for start, end in _stretches(terms):
        parts = terms[start:end]
        sense = _PERIOD if _describes(terms, start, end) else _DATE
        words = tuple(word for part in parts for word in part.words)
        merged += terms[done:start]
        merged.append(Term(words, parts[0].start, parts[-1].end, sense, sense.tags, parts=tuple(parts)))
        done = end
    return merged + terms[done:]


def _could_name_a_time(terms: list[Term]) -> bool:
    """It takes more than "in", "this" and "or", which most sentences have."""
    for term in terms:
        calendar = term.sense.calendar
        if (calendar and not _ONLY_PLACES.issuperset(calendar)) or term.ordinal or term.words[0][0].isdigit():
            return True
    return False


def is_last_year(term: Term) -> bool:
    return any(meanings(part) == ("last", "year") for part in term.parts)


def meanings(term: Term) -> tuple[str, ...]:
    return term.sense.calendar or ()


def _stretches(terms: list[Term]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for start, end in _runs(terms):
        start, end = _trimmed(terms, start, end)
        if start == end:
            continue
        follows = bool(found) and found[-1][1] == start - 1 and terms[start - 1].words in {(",",), ("(",)}
        if _names_a_time(terms, start, end):
            found.append((found.pop()[0] if follows else start, end))
        elif follows and _is_year(terms[start]):
            found.append((found.pop()[0], end))
    return [(start, end + _closes_a_bracket(terms, start, end)) for start, end in found]


def _closes_a_bracket(terms: list[Term], start: int, end: int) -> bool:
    """As in 本周五（13号）, which the bracket must not cut from what follows."""
    return (
        end < len(terms) and terms[end].words == (")",) and any(t.words == ("(",) for t in terms[start:end])
    )


def _runs(terms: list[Term]) -> Iterator[tuple[int, int]]:
    """A "by" after words that are no time begins afresh: "close this by Friday", "24 months by Friday"."""
    timely = [n for n, term in enumerate(terms) if _is_timely(terms, n, term)]
    for _, run in groupby(enumerate(timely), key=lambda pair: pair[1] - pair[0]):
        places = [place for _, place in run]
        start, end = places[0], places[-1] + 1
        for at in places[1:_LONGEST_LEAD]:
            if _around(terms, at) in {"by", "before"} and not _names_a_time(terms, start, at):
                is_counted = _is_unit(terms[at - 1]) and (
                    _around(terms, at) == "before" or terms[at].means("details")
                )
                start = start if is_counted or _around(terms, at - 1) in {"part", "or"} else at
        yield start, end


def _is_timely(terms: list[Term], at: int, term: Term) -> bool:
    if term.sense.calendar is not None or term.ordinal:
        return True
    if term.number is None:
        return term.words[0][0].isdigit() and (_is_numeric_date(term) or bool(CLOCK.fullmatch(term.words[0])))
    before = _around(terms, at - 1)
    after = _around(terms, at + 1)
    if after in _COUNTED or _is_month(after) or _is_month(before) or before == "nth_month":
        return True
    if _is_year(term):
        return at > 0 and (terms[at - 1].number is not None or terms[at - 1].means("comma", "source"))
    if _ends_a_choice(terms, at):
        return True
    if after == "or" and not (before == "at" and first(terms[at + 2 : at + 3], "verb")):
        return at + 2 < len(terms) and terms[at + 2].number is not None and _around(terms, at + 3) in _COUNTED
    is_hour = before in {"at", "by", "before", "oclock"} and term.number < 60
    if is_hour and after in {"today", "tomorrow"}:
        return True
    return (is_hour and not _is_noun(terms, at + 1)) or (after == "" and _is_month(_around(terms, at + 2)))


def _ends_a_choice(terms: list[Term], at: int) -> bool:
    """As the last number does in "March 20 to 25", "a day or two" and 下周三四."""
    following, number = terms[at + 1 : at + 2], terms[at].number
    if any(term.means("counter") or (term.names_something and term.words[0].isascii()) for term in following):
        return False
    if _around(terms, at - 1) == "or" and at > 1:
        return _around(terms, at - 2) is not None or (at > 2 and _is_month(_around(terms, at - 3)))
    return at > 0 and number is not None and f"weekday_{number - 1}" in meanings(terms[at - 1])


def _trimmed(terms: list[Term], start: int, end: int) -> tuple[int, int]:
    counts = any(UNITS.intersection(meanings(term)) for term in terms[start:end])
    while start < end and _around(terms, start) in _NEVER_FIRST:
        if counts and _around(terms, start) == "afterwards":  # 签约后三天内
            break
        start += 1
    start += _words_before_the_day(terms, start, end)
    whole = end
    while start < end and _is_loose_end(terms, end - 1):
        end -= 1
    if start < end < whole and _hangs_on_an_event(terms, start, end):
        end += 1
    return start, end


def _words_before_the_day(terms: list[Term], start: int, end: int) -> int:
    """Those that only look like time: "the minutes on Monday", "drop it in tomorrow"."""
    at = start + (_around(terms, start) == "")
    if (
        at < end - 1
        and meanings(terms[at]) == ("part",)
        and terms[at].means("function")
        and _around(terms, at + 1) == "by"
    ):
        return at + 1 - start  # "turn it around by Friday"
    if at >= end - 1 or meanings(terms[at]) not in {("day",), ("minute",), ("hours",), ("in",)}:
        return 0
    following = _around(terms, at + 1) or ""
    names_a_day = (
        following in {"today", "tomorrow", "by"}
        or (following == "before" and at > start and terms[at].sense.thing is not None)
        or following.startswith("weekday_")
    )
    return at + 1 - start if names_a_day else 0


def _is_loose_end(terms: list[Term], at: int) -> bool:
    meaning = terms[at].sense.calendar
    if meaning == ("next",) and (_around(terms, at - 1) == "after" or at + 1 == len(terms)):
        return False
    if meaning == ("part",) and terms[at].means("preposition"):  # "on Monday about the pilot"
        return True
    if meaning == ():
        return terms[at].means("function", "determiner", "preposition")
    return meaning is not None and len(meaning) == 1 and meaning[0] in _NEVER_LAST


def _hangs_on_an_event(terms: list[Term], start: int, end: int) -> bool:
    """As in "within two days of signing" and "the Friday before the launch"."""
    if _around(terms, end) not in _RELATIVE_TO and not terms[end].means("source"):
        return False
    if first(terms[end + 1 : end + 2], "to_me") or _is_a_day_of_its_own(terms[end - 1], terms[end]):
        return False
    return _is_unit(terms[end - 1]) or (end - start > 1 and terms[end - 2].means("definite"))


def _is_a_day_of_its_own(time: Term, link: Term) -> bool:
    """As in "the day after tomorrow from our depot"."""
    return "later" in meanings(time) and _is_unit(time) and link.means("source")


def _names_a_time(terms: list[Term], start: int, end: int) -> bool:
    run = terms[start:end]
    said = {meaning for term in run for meaning in meanings(term)}
    if (
        said & _DAYS
        or any(meaning.startswith("weekday_") for meaning in said)
        or any(map(_is_numeric_date, run))
    ):
        return True
    counted = any(term.number is not None for term in run)
    if any(map(_is_month, said)):
        is_named = (
            start > 0 and terms[start - 1].means("infinitive") and not run[0].means("hedge")
        )  # "it'll be April"
        return is_named or (
            len(run) > 1 and (counted or not run[-1].means("hedge") or not _is_noun(terms, end))
        )
    if said == {"nth_day"} and any(term.number and term.number > 31 for term in run):
        return False  # 六百号人
    if said == {"nth_day"} and _is_noun(terms, end) and not terms[end].means("verb"):
        return False  # 一号梯 is a lift
    if said & {"nth_day", "nth_month"} and (counted or "end" in said):
        return True
    if said & UNITS:
        return bool(said & (_PLACES_A_UNIT | _RELATIVE_TO))
    if "oclock" in said or any(CLOCK.fullmatch(term.words[0]) for term in run):
        return bool(said & {"by", "at", "before", "until"}) and any(
            term.sense.calendar is None for term in run
        )
    if "hour" in said:
        return len(run[0].words) > 1
    return len(run) > 1 and any(term.ordinal for term in run) and not _is_noun(terms, end)


def _describes(terms: Sequence[Term], start: int, end: int) -> bool:
    opening = terms[start]
    if _dates_an_event(terms, start):
        return True
    if _around(terms, start) in {"by", "before", "in"} and not opening.means("purpose"):
        return False
    if end < len(terms) and terms[end].means("possessive"):
        if terms[end].means("auxiliary") and not _is_noun(terms, end + 1):
            return False  # "Friday's fine"
        is_booked = any("schedule" in term.sense.acts for term in terms[max(start - 2, 0) : start])
        return not is_booked  # 安排下周三的演示
    if meanings(opening) == ("this", "year") and first(terms[end : end + 1], "determiner"):
        return True  # 今年这期
    if opening.means("source") or (start and terms[start - 1].means("fronts_object", "source")):
        return True
    determined = opening.means("definite", "purpose") or (start > 0 and terms[start - 1].means("determiner"))
    return determined and opening.words[0].isascii() and _is_noun(terms, end)


def _dates_an_event(terms: Sequence[Term], start: int) -> bool:
    """As the day does in "the agenda for our meeting on Friday", unlike "…by Friday"."""
    if not start or not terms[start - 1].means("event") or _around(terms, start) in {"before", "in"}:
        return False
    if _around(terms, start) == "today":  # what is wanted for today's meeting is due today
        return False
    if _around(terms, start) == "by" and not terms[start].means("details"):
        return False
    for at in reversed(range(max(start - 5, 1), start - 1)):
        if terms[at].means("determiner"):
            return terms[at - 1].means("purpose") or _around(terms, at - 1) == "before"
    return False


def _around(terms: Sequence[Term], at: int) -> str | None:
    """What the term at a place means to the calendar: "" for a word that only joins, None for no meaning."""
    if not 0 <= at < len(terms) or terms[at].sense.calendar is None:
        return None
    return next(iter(meanings(terms[at])), "")


def _is_noun(terms: Sequence[Term], at: int) -> bool:
    return at < len(terms) and terms[at].names_something


def _is_unit(term: Term) -> bool:
    return not UNITS.isdisjoint(meanings(term))


def _is_month(meaning: str | None) -> bool:
    return meaning is not None and meaning.startswith("month_")


def _is_year(term: Term) -> bool:
    return term.number is not None and 1900 <= term.number <= 2199


def _is_numeric_date(term: Term) -> bool:
    return NUMERIC_DATE.fullmatch(term.words[0]) is not None and term.words[0] != "24/7"
