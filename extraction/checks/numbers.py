"""Numbers as they are spoken or written: "fifty-five thousand", "55k", 五万五 and 5.5万 are all 55000."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.checks.languages import lexicon
from extraction.checks.spelling import is_han

_DIGITS = re.compile(r"[0-9][0-9,]{0,19}(\.[0-9]{1,6})?")
_MAX_WORDS = 24


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal
    length: int
    ordinal: bool = False


def read_number(words: Sequence[str], start: int) -> Number | None:
    """The longest number that begins at `words[start]`."""
    words = words[start : start + _MAX_WORDS]
    if year := _digit_by_digit(words):
        return year
    reader = _Reader(words)
    while reader.step():
        pass
    return reader.number()


def _digit_by_digit(words: Sequence[str]) -> Number | None:
    """A Chinese year: 二〇二六."""
    digits = [lexicon().numbers.get(word, 10) for word in words[:4] if is_han(word)]
    if len(digits) == 4 and max(digits) < 10:
        return Number(Decimal("".join(map(str, digits))), 4)
    return None


class _Reader:
    """Adds up words from the left, and stops at the first that cannot belong to the same number."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.at = 0
        self.groups: list[tuple[Decimal, int]] = []  # each with the scale that closed it
        self.units: Decimal | None = None
        self.after_zero = False
        self.ordinal = False

    def number(self) -> Number | None:
        if not self.at:
            return None
        units = self.units or Decimal(0)
        if self._is_clipped():
            units *= self.groups[-1][1] // 10
        return Number(sum((value for value, _ in self.groups), units), self.at, self.ordinal)

    def step(self) -> bool:
        if self.ordinal or self.at == len(self.words):
            return False
        word, known = self.words[self.at], lexicon()
        if _DIGITS.fullmatch(word):
            return self._add_digits(word)
        if word in known.ordinals:
            return self._add_ordinal(known.ordinals[word])
        if word in known.numbers:
            value = known.numbers[word]
            is_scale = value >= 100 or (value == 10 and is_han(word))
            return self._scale(value) if is_scale else self._add(value)
        return self._join(known.number_parts.get(word))

    def _is_clipped(self) -> bool:
        """五万五 leaves its last scale unsaid; 五万零五 does not."""
        if not self.groups or not self.units or self.units > 9 or self.after_zero:
            return False
        return is_han(self.words[self.at - 2])

    def _add_digits(self, word: str) -> bool:
        if self.units is not None or (self.at and not is_han(self.words[self.at - 1])):
            return False
        self.units = Decimal(word.replace(",", ""))
        return self._take()

    def _add(self, value: int) -> bool:
        if value == 0 and self.groups and self.units is None:
            self.after_zero = True
        elif self.units is None:
            self.units = Decimal(value)
        elif lexicon().numbers.get(self.words[self.at - 1]) in range(20, 100) and 0 < value < 10:
            self.units += value
        else:
            return False
        return self._take()

    def _add_ordinal(self, value: int) -> bool:
        if value:
            self.ordinal = not self.groups and self._add(value)
        else:
            self.ordinal = self.at == 1 and self.words[0].isdigit() and self._take()
        return self.ordinal

    def _scale(self, scale: int) -> bool:
        if not self.at and scale != 10:
            return False
        if self.units is None and self.groups and self.groups[-1][1] == scale:
            return False
        value = self.units or Decimal(0)
        if scale >= 10_000 and self._is_clipped() and self.groups[-1][1] < scale:
            value *= self.groups[-1][1] // 10
        while self.groups and self.groups[-1][1] < scale:
            value += self.groups.pop()[0]
        self.groups.append(((value or Decimal(1)) * scale, scale))
        self.units, self.after_zero = None, False
        return self._take()

    def _join(self, part: str | None) -> bool:
        ahead = self.words[self.at + 1 :]
        values = [lexicon().numbers.get(word, -1) for word in ahead] + [-1] * 3
        parts = [lexicon().number_parts.get(word) for word in ahead[:2]]
        if part == "one" and not self.at and values[0] >= 100:
            self.units = Decimal(1)
            return self._take()
        if part == "half" and not self.at and parts[:1] == ["one"] and values[1] >= 100:
            self.units = Decimal("0.5")
            return self._take(2)
        if part == "and" and self.units and parts == ["one", "half"]:
            self.units += Decimal("0.5")
            return self._take(3)
        if part == "and" and self.groups and self.units is None and 0 < values[0] < 100:
            return self._take()
        return part == "point" and self.at > 0 and self._add_decimals(values)

    def _add_decimals(self, values: list[int]) -> bool:
        """Only before a scale, since 三点五 alone may be a time of day."""
        count = next(n for n, value in enumerate(values) if not 0 <= value <= 9)
        if not count or values[count] < 100:
            return False
        self.units = (self.units or 0) + Decimal("0." + "".join(map(str, values[:count])))
        return self._take(count + 1)

    def _take(self, count: int = 1) -> bool:
        self.at += count
        return True
