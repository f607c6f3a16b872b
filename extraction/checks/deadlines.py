"""The deadline grammar: words become a day only where they name exactly one.

The language files turn each word into a meaning ("下周五" is `next week weekday_5`), and the patterns
here match the whole list of meanings. What no pattern matches is vague, never a guess.
"""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from extraction.checks.terms import Term
from extraction.checks.times import CLOCK, NUMERIC_DATE, UNITS, meanings

RECENT_PAST = timedelta(days=30)
_MAX_ATOMS = 14
_FRIDAY = 5
_SHIFTS = {"last": -1, "this": 0, "next": 1}


@dataclass(frozen=True)
class Deadline:
    kind: Literal["day", "vague", "ambiguous", "past", "no_call_date"]
    readings: tuple[date, ...] = ()

    @property
    def day(self) -> date | None:
        return self.readings[0] if self.kind == "day" else None


@dataclass(frozen=True)
class Weekday:
    number: int


@dataclass(frozen=True)
class Month:
    number: int


@dataclass(frozen=True)
class Nth:
    number: int


Atom = str | int | Weekday | Month | Nth

_VAGUE = Deadline("vague")


def resolve(time: Term, started_at: datetime | None) -> Deadline:
    atoms = tuple(_atoms(time.parts))
    if len(atoms) > _MAX_ATOMS or time.parts[-1].means("source"):  # "within two days of" something
        return _VAGUE
    # One instant is two days in two zones, so the cache is given the time on the wall.
    return _resolve(atoms, started_at.replace(tzinfo=None) if started_at else None)


@lru_cache(maxsize=1_000)
def _resolve(said: tuple[Atom, ...], started_at: datetime | None) -> Deadline:
    atoms = _without_time_of_day(list(said))
    try:
        if started_at:
            return _Calendar(started_at).read(atoms)
        # Words that name a day by themselves give the same one whenever they were said.
        early, late = (
            _Calendar(datetime.fromisoformat(day)).read(atoms) for day in ("1901-01-01", "1907-06-05")
        )
    except (OverflowError, ValueError):
        return _VAGUE
    return early if early == late else Deadline("no_call_date")


def _atoms(terms: Sequence[Term]) -> Iterator[Atom]:
    for term in terms:
        word = term.words[0]
        if term.ordinal and term.number:
            yield Nth(int(term.number))
        elif term.number is not None and term.sense.calendar is None:
            yield int(term.number) if term.number % 1 == 0 else "part"
        elif CLOCK.fullmatch(word):
            yield int(word.partition(":")[0])
            yield "oclock"
        elif NUMERIC_DATE.fullmatch(word):
            yield "numeric"
            yield from map(int, re.split(r"[/.-]", word))
        else:
            yield from map(_atom, meanings(term))


def _atom(meaning: str) -> Atom:
    kind, _, number = meaning.rpartition("_")
    if not number.isdigit():
        return meaning
    if kind == "weekday":
        return Weekday(int(number))
    return Month(int(number)) if kind == "month" else int(number)


def _without_time_of_day(atoms: list[Atom]) -> list[Atom]:
    """Drops the hour and the words for "by", and joins 3月 and 20号 into a month and a day."""
    kept: list[Atom] = []
    means_today = False
    while atoms:
        match atoms:
            case [int(n), "nth_month", *rest]:
                kept.append(Month(n))
            case [int(n), "nth_day", *rest]:
                kept.append(Nth(n))
            case [int(n), "year", *rest] if n > 1900:
                kept.append(n)
            case [int(n), "oclock", *rest] if n <= 24:
                means_today = True
                if rest[:1] == ["oclock"] or (
                    rest and isinstance(rest[0], int) and rest[1:] in ([], ["until"])
                ):
                    rest = rest[1:]  # "3:30 pm", 三点二十
            case ["at" | "by" | "before", int(n), *rest] if n <= 12 and _ends_an_hour(kept, rest):
                pass
            case ["hour_today", *rest]:
                means_today = True
            case ["before", *rest] if (
                not kept or rest[:1] in (["hour_today"], ["hour"]) or rest[1:2] == ["oclock"]
            ):
                pass
            case [int(), str(unit), "until", *rest] if unit in UNITS:
                kept += [*atoms[:2], "ago"]  # 三天前
            case ["in", "by", *rest]:  # "booked in for tomorrow"
                pass
            case ["by" | "at" | "until" | "hour" | "zone" | "nth_month", *rest]:
                pass
            case [atom, *rest]:
                kept.append(atom)
        atoms = rest
    return kept or (["today"] if means_today else [])


def _ends_an_hour(before: list[Atom], after: list[Atom]) -> bool:
    if not after or after[0] in ("by", "zone", "hour", "today", "tomorrow") or isinstance(after[0], Weekday):
        return bool(before or after)
    return False


class _Calendar:
    def __init__(self, now: datetime) -> None:
        self.now = now
        self.today = now.date()

    def read(self, atoms: list[Atom]) -> Deadline:
        return self._simple(atoms) or self._counted_from(atoms) or self._said_twice(atoms) or _VAGUE

    def _simple(self, atoms: list[Atom]) -> Deadline | None:
        return (
            self._relative(atoms) or self._in_a_week(atoms) or self._in_a_month(atoms) or self._dated(atoms)
        )

    def _relative(self, atoms: list[Atom]) -> Deadline | None:
        match atoms:
            case ["today"] | ["today", "within"]:
                return self._on(self.today)
            case ["tomorrow"] | ["tomorrow", "within"]:
                return self._on(self.today + timedelta(1))
            case ["next", "workday"]:
                return self._after(self.today, 1, "workday")
            case (
                ["yesterday"]
                | [int() | "few", str(), "ago"]
                | ["last", Weekday() | "week" | "month" | "year"]
            ):
                return Deadline("past")
            case (
                ["in", int(count), str(unit)]
                | ["in", int(count), str(unit), "later"]
                | [int(count), str(unit), "later" | "within" | "afterwards"]
            ):
                return self._after(self.today, count, unit)
        return None

    def _in_a_week(self, atoms: list[Atom]) -> Deadline | None:
        match atoms:
            case [Weekday(day)] | ["coming", Weekday(day)]:
                coming = self._coming(day)
                return (
                    self._either(coming, coming + timedelta(7)) if coming == self.today else self._on(coming)
                )
            case ["this", Weekday(day)]:
                named = self._weekday(day)
                return self._on(named) if named > self.today else self._either(named, named + timedelta(7))
            case ["next", Weekday(day)] | [Weekday(day), "next"]:
                # The first one to come, to some speakers, and the one after it to others.
                coming = self._coming(day) if self._coming(day) > self.today else self._weekday(day, 1)
                return self._either(coming, coming + timedelta(7))
            case ["this", "week", Weekday(day)] | [Weekday(day), "this", "week"]:
                named = self._weekday(day)
                return self._on(named) if named >= self.today else self._either(named, named + timedelta(7))
            case ["next" | "last" as shift, "week", Weekday(day)] | [
                Weekday(day),
                "next" | "last" as shift,
                "week",
            ]:
                return self._on(self._weekday(day, _SHIFTS[shift]))
            case ["week", "after", "next", Weekday(day)] | [Weekday(day), "week", "after", "next"]:
                return self._on(self._weekday(day, 2))
            case ["end", "week"] | ["end", "this", "week"] | ["this", "week", "end"]:
                friday = self._weekday(_FRIDAY)
                return (
                    self._on(friday)
                    if friday >= self.today
                    else self._either(self._weekday(7), self._coming(_FRIDAY))
                )
            case ["end", "next", "week"] | ["next", "week", "end"]:
                return self._on(self._weekday(_FRIDAY, 1))
        return None

    def _in_a_month(self, atoms: list[Atom]) -> Deadline | None:
        match atoms:
            case ["end", "month"] | ["end"]:
                return self._in_month(0, "end")
            case [Nth() | "end" | "start" as day, str(shift), "month"] | [
                str(shift),
                "month",
                Nth() | "end" as day,
            ]:
                return self._in_month(_SHIFTS[shift], day) if shift in _SHIFTS else None
            case [Nth() | "last" as which, Weekday(day), *month] if month:
                return self._weekday_of(which, day, month[1:] if month[0] == "in" else month)
            case [Nth(day)]:
                if day == self.today.day:
                    return self._either(self.today, _months_on(self.today, 1))
                return self._in_month(0 if day > self.today.day else 1, Nth(day))
        return None

    def _weekday_of(self, which: Atom, day: int, month: list[Atom]) -> Deadline | None:
        """As in "the first Monday in April" and "the last Friday of the month"."""
        end = self._simple(["end", *month])
        if not end or not end.day or "week" in month:
            return None
        days = [end.day.replace(day=n) for n in range(1, end.day.day + 1)]
        named = [found for found in days if found.isoweekday() == day]
        place = which.number if isinstance(which, Nth) else len(named)
        return self._on(named[place - 1]) if place <= len(named) else None

    def _dated(self, atoms: list[Atom]) -> Deadline | None:
        year: int | None
        match atoms:
            case ["numeric", int(named), int(month), int(day)] if named > 1900:
                return self._date(named, month, Nth(day))
            case ["numeric", int(one), int(other), *rest] if len(rest) < 2 and all(
                isinstance(n, int) for n in rest
            ):
                return self._either_order(one, other, rest)
            case [str(shift), "year", *rest] | [*rest, str(shift), "year"] if shift in _SHIFTS:
                year, atoms = self.today.year + _SHIFTS[shift], rest
            case [int(named), *rest] if named > 1900:
                year, atoms = named, rest
            case [*rest, int(named)] if named > 1900:
                year, atoms = named, rest
            case _:
                year = None
        match atoms:
            case [Month(month), int(day)] | [int(day), Month(month)]:
                return self._date(year, month, Nth(day))
            case [Month(month), Nth() | "end" as nth] | [Nth() | "end" | "start" as nth, Month(month)]:
                return self._date(year, month, nth)
        return None

    def _counted_from(self, atoms: list[Atom]) -> Deadline | None:
        """As in "a week from Friday" and "two weeks today"."""
        match atoms:
            case [int(count), str(unit), "from" | "after", *rest] | [int(count), "week" as unit, *rest] if (
                rest
            ):
                start = self._simple(rest)
                return self._after(start.day, count, unit) if start and start.day else _VAGUE
            case ["in", int(), str(), "from", *_]:
                return self._counted_from(atoms[1:])
        return None

    def _said_twice(self, atoms: list[Atom]) -> Deadline | None:
        """As in "Friday the 13th" and "tomorrow, Wednesday": both halves must name the same day."""
        for cut in range(1, len(atoms)):
            halves = atoms[:cut], atoms[cut:]
            one, other = map(self._simple, halves)
            if not (one and other):
                continue
            for half, rest in zip(halves, (other, one), strict=True):
                weekday = half[-1].number if isinstance(half[-1], Weekday) and "week" not in half else None
                if weekday and (rest.kind == "past" or (rest.day and rest.day.isoweekday() == weekday)):
                    return rest
            shared = set(one.readings) & set(other.readings)
            return (
                self._on(shared.pop()) if len(shared) == 1 else self._either(*one.readings, *other.readings)
            )
        return None

    def _either_order(self, one: int, other: int, rest: list[Atom]) -> Deadline:
        year = next((n if n > 99 else 2000 + n for n in rest if isinstance(n, int)), None)
        orders = {(month, day) for month, day in ((one, other), (other, one)) if 1 <= month <= 12}
        found = [self._date(year, month, Nth(day)) for month, day in orders]
        if len(found) == 2:
            return self._either(*(day for deadline in found for day in deadline.readings))
        return found[0] if found else _VAGUE

    def _date(self, year: int | None, month: int, day: Atom) -> Deadline:
        years = [year] if year else range(self.today.year - 1, self.today.year + 2)
        named = [found for year in years if (found := _day_of(year, month, day))]
        recent = [found for found in named if year or self.today - found <= RECENT_PAST]
        return self._on(recent[0]) if recent else Deadline("ambiguous")

    def _in_month(self, months: int, day: Atom) -> Deadline:
        month = _months_on(self.today, months)
        named = _day_of(month.year, month.month, day)
        return self._on(named) if named else Deadline("ambiguous")

    def _after(self, start: date, count: int, unit: str) -> Deadline:
        if unit in {"hours", "minute"}:
            return self._on((self.now + count * timedelta(minutes=60 if unit == "hours" else 1)).date())
        if unit in {"month", "year"}:
            return self._on(_months_on(start, count * (12 if unit == "year" else 1)))
        if unit == "workday" and count <= 366:
            days = (start + timedelta(n) for n in range(1, 2 * count + 3))
            return self._on([start, *(day for day in days if day.isoweekday() <= _FRIDAY)][count])
        length = {"day": 1, "week": 7, "fortnight": 14}.get(unit)
        return self._on(start + timedelta(count * length)) if length else _VAGUE

    def _weekday(self, day: int, weeks: int = 0) -> date:
        return self.today + timedelta(day - self.today.isoweekday() + 7 * weeks)

    def _coming(self, day: int) -> date:
        return self.today + timedelta((day - self.today.isoweekday()) % 7)

    def _on(self, day: date) -> Deadline:
        return Deadline("past" if day < self.today else "day", (day,))

    def _either(self, *days: date) -> Deadline:
        return Deadline("ambiguous", tuple(sorted(set(days))))


def _day_of(year: int, month: int, day: Atom) -> date | None:
    if not 1 <= month <= 12:
        return None
    last = monthrange(year, month)[1]
    number = day.number if isinstance(day, Nth) else last if day == "end" else 1
    return date(year, month, number) if 1 <= number <= last else None


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
