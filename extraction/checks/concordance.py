"""Where each word of a text stands, so that a long call is searched once and not once for each word."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase

from extraction.checks.spelling import is_han

_ANY_ENDING = 30  # letters
_LETTERS = re.compile("[a-z]+")
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))


class Concordance:
    def __init__(self, folded: str) -> None:
        self._folded = folded
        self._starts: dict[str, list[int]] = defaultdict(list)
        at = 0
        for word in folded.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split(" "):
            if word:
                self._starts[word].append(at)
            at += len(word) + 1
        self._words = sorted(self._starts)

    def offsets_of(self, word: str, ending: int = 0) -> list[int]:
        """In order. The word may have an ending of up to so many letters."""
        if word.isascii() and word.isalpha():
            return sorted([at for form in self._forms(word, ending) for at in self._starts[form]])
        found = self._around_the_rarest(word) if word.isascii() else None
        return [
            at
            for at in (_find_all(self._folded, word) if found is None else found)
            if is_han(word) or self._folded[at - 1] not in ascii_lowercase
        ]

    def _around_the_rarest(self, phrase: str) -> list[int] | None:
        """A phrase is sought only where the rarest of its words stands. Its last may have any ending."""
        parts = [
            (
                self.offsets_of(part[0], _ANY_ENDING)
                if part.end() == len(phrase)
                else self._starts.get(part[0], []),
                part.start(),
            )
            for part in _LETTERS.finditer(phrase)
        ]
        if not parts:
            return None
        offsets, lead = min(parts, key=lambda part: len(part[0]))
        return [at - lead for at in offsets if at >= lead and self._folded.startswith(phrase, at - lead)]

    def _forms(self, word: str, ending: int) -> list[str]:
        first, last = bisect_left(self._words, word), bisect_left(self._words, word + "{")  # follows "z"
        return [form for form in self._words[first:last] if len(form) <= len(word) + ending]


def _find_all(text: str, word: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + len(word))
