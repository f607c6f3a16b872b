"""Finds a quote in a call: word for word, or failing that, nearly."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, compress, islice

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from extraction.checks.languages import lexicon
from extraction.checks.script import Script
from extraction.checks.spelling import HAN, WORD, fold, is_han

NEAR_ENOUGH = 0.7  # the share of a quote's words that a near match has, in order
_MAX_PLACES = 2_000
_MAX_TRIES = 60
_MAX_ANCHORS = 24
_SAME_ORIGIN = 10  # characters

_WORDS = re.compile(f"({WORD})")
_MARKS = re.compile("['\u0300-\u036f]")
_ELLIPSIS = re.compile(r"\[?(?:\.{3,}|…+)\]?")
_LABEL = re.compile(r"\A[^:\n.,!?]{1,40}:(?![0-9])")


@dataclass(frozen=True, order=True)
class Place:
    start: int
    end: int
    exact: bool = True


class _Keys(dict[str, str]):
    """Each word as it is compared. A number is fenced, so that "1 5" is not "15"."""

    def __missing__(self, word: str) -> str:
        if word[0].isdigit():
            key = f"<{word.replace(',', '')}>"
        else:
            key = "" if word in lexicon().fillers else _MARKS.sub("", word)
        self[word] = key
        return key


class _Letters(dict[int, int | None]):
    """For `str.translate`: keeps letters, digits and the breaks between turns."""

    def __missing__(self, code: int) -> int | None:
        self[code] = code if chr(code).isalnum() or chr(code) == "\n" else None
        return self[code]


class _Words:
    """The words of a stretch of folded text, with their offsets in the whole."""

    def __init__(self, folded: str, keys: _Keys, origin: int = 0) -> None:
        pieces = _WORDS.split(folded)
        offsets = list(accumulate(map(len, pieces), initial=origin))
        all_keys = list(map(keys.__getitem__, pieces[1::2]))
        self.keys = list(filter(None, all_keys))
        self.starts = list(compress(offsets[1::2], all_keys))
        self.ends = list(compress(offsets[2::2], all_keys))
        self.joined = "".join(self.keys)
        self._bounds = [0, *accumulate(map(len, self.keys))]

    def stretches_of(self, quote: "_Words") -> Iterator[tuple[int, int]]:
        """Wherever the quote's words stand here, whole, however they are spaced."""
        at = self.joined.find(quote.joined)
        while at >= 0:
            first, last = (bisect_left(self._bounds, edge) for edge in (at, at + len(quote.joined)))
            if self._bounds[first] == at and self._bounds[last] == at + len(quote.joined):
                yield self.starts[first], self.ends[last - 1]
            at = self.joined.find(quote.joined, self._bounds[bisect_left(self._bounds, at + 1)])


class Quotes:
    """The call's bare letters show which turns could hold a quote. Only those are cut into words."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._keys = _Keys()
        turns = _letters(script.folded).split("\n")
        self._letters = "".join(turns)
        self._turn_ends = list(accumulate(map(len, turns)))
        self._words: dict[tuple[int, int], _Words] = {}

    def find(self, quote: str) -> list[Place]:
        """Every place that has the quote, or else the one that comes nearest."""
        folded = fold(quote).strip()
        forms = dict.fromkeys([folded, self._without_speakers(folded), _LABEL.sub("", folded).strip()])
        for form in forms:
            if places := self._exact(form):
                return places
        bare = self._without_speakers(folded)
        near = self._elided(bare) or self._near(bare)
        return [near] if near else []

    def _without_speakers(self, folded: str) -> str:
        if ":" in folded:
            for name in self._speaker_names:
                folded = folded.replace(f"{name}:", " ")
        return folded.strip()

    @cached_property
    def _speaker_names(self) -> list[str]:
        names = {fold(turn.speaker) for turn in self._script.call.turns if turn.speaker}
        return sorted(names | {part for name in names for part in name.split()[:1]}, key=len, reverse=True)

    def _exact(self, folded: str) -> list[Place]:
        quote, letters = _Words(folded, self._keys), _letters(folded)
        if not quote.keys or not letters:
            return self._literal(folded)
        opening, closing = folded[: quote.starts[0]], folded[quote.ends[-1] :]
        places = (
            self._widened(start, end, opening, closing)
            for words in self._turns_with(letters)
            for start, end in words.stretches_of(quote)
            if not self._splits_a_word(start) and not self._splits_a_word(end)
        )
        return list(dict.fromkeys(islice(places, _MAX_PLACES)))

    def _turns_with(self, letters: str) -> Iterator[_Words]:
        at = self._letters.find(letters)
        while at >= 0:
            first, last = bisect_right(self._turn_ends, at), bisect_left(self._turn_ends, at + len(letters))
            if (first, last) not in self._words:
                start, end = self._script.start_of(first), self._script.start_of(last + 1)
                self._words[first, last] = _Words(self._script.folded[start:end], self._keys, start)
            yield self._words[first, last]
            at = self._letters.find(letters, max(at + 1, self._turn_ends[last] - len(letters) + 1))

    def _literal(self, folded: str) -> list[Place]:
        """For a quote with no words to compare, such as "Um." or an emoji."""
        found = re.search(rf"(?<![a-z]){re.escape(folded)}(?![a-z])", self._script.folded) if folded else None
        return [Place(*found.span())] if found else []

    def _splits_a_word(self, offset: int) -> bool:
        """As between the halves of "55k", or of 十八万五."""
        pair = self._script.folded[max(offset - 1, 0) : offset + 1]
        if not offset or not pair.isalnum():
            return False
        if not any(map(is_han, pair)):
            return True
        if pair[1] not in lexicon().numbers:
            return False
        terms = (term for clause in self._script.clauses(offset, offset + 1) for term in clause.terms)
        parts = (part for term in terms for part in term.parts or [term])
        return any(part.number is not None and part.start < offset < part.end for part in parts)

    def _widened(self, start: int, end: int, opening: str, closing: str) -> Place:
        """Takes in the punctuation and fillers at the quote's ends, as far as the call has them too."""
        folded = self._script.folded
        before = Postfix.similarity(opening, folded[max(start - len(opening), 0) : start])
        after = Prefix.similarity(closing, folded[end : end + len(closing)])
        return Place(
            start - len(folded[start - before : start].lstrip()), end + len(closing[:after].rstrip())
        )

    def _elided(self, folded: str) -> Place | None:
        pieces = [piece.strip() for piece in _ELLIPSIS.split(folded) if piece.strip()]
        if not 2 <= len(pieces) <= 6:
            return None
        found = [self._exact(piece) for piece in pieces]
        best = None
        for opening in found[0][:_MAX_TRIES]:
            end: int | None = opening.end
            for places in found[1:]:
                end = next((place.end for place in places if end and 0 <= place.start - end <= 600), None)
            if end and (best is None or end - opening.start < best.end - best.start):
                best = Place(opening.start, end, exact=False)
        return best

    def _near(self, folded: str) -> Place | None:
        """Aligns the quote around each place where one of its rarest words stands."""
        quote, text = _Words(folded, self._keys), self._script.folded
        slack = 20 + len(folded) // 2
        best, most = None, (max(NEAR_ENOUGH * len(quote.keys), 2), -len(text))
        for origin in islice(self._origins(folded, quote), _MAX_TRIES):
            start, end = max(origin - slack, 0), origin + len(folded) + slack
            window = _Words(text[start:end], self._keys, start)
            shared = LCSseq.similarity(quote.keys, window.keys)
            if shared >= most[0]:
                found = self._aligned(quote, window)
                if (shared, found.start - found.end) > most:
                    best, most = found, (shared, found.start - found.end)
        return best

    def _aligned(self, quote: _Words, window: _Words) -> Place:
        """Takes in the call's words where the quote's first or last differ, so that the change shows."""
        blocks = LCSseq.editops(quote.keys, window.keys).as_matching_blocks()[:-1]
        opening, closing = blocks[0], blocks[-1]
        first, last = opening.b, closing.b + closing.size - 1
        start = window.starts[max(first - opening.a, 0)]
        end = window.ends[min(last + len(quote.keys) - closing.a - closing.size, len(window.ends) - 1)]
        script = self._script
        start = max(start, script.start_of(script.turn_at(window.starts[first])))
        end = min(end, script.start_of(script.turn_at(window.starts[last]) + 1) - 1)
        return Place(start, end, exact=False)

    def _origins(self, folded: str, quote: _Words) -> Iterator[int]:
        """Where the quote could begin. A near match lacks few words, so it has one of the rarest few."""
        spelled = {folded[start:end]: start for start, end in zip(quote.starts, quote.ends, strict=True)}
        longest = sorted(spelled, key=len, reverse=True)[:_MAX_ANCHORS]
        rarest = sorted(longest, key=lambda word: len(self._script.offsets_of(word)))
        seen = set()
        for word in rarest[: int((1 - NEAR_ENOUGH) * len(quote.keys)) + 1]:
            for at in self._script.offsets_of(word):
                if (origin := at - spelled[word]) // _SAME_ORIGIN not in seen:
                    seen.add(origin // _SAME_ORIGIN)
                    yield origin


def _letters(folded: str) -> str:
    return _fillers().sub("", folded).translate(_LETTERS)


@cache
def _fillers() -> re.Pattern[str]:
    """Each choice begins with plain text, which lets the search skip ahead."""
    letter = rf"[^\W\d_{HAN}]"
    return re.compile(
        "|".join(
            word if is_han(word) else rf"{word}(?<!{letter}{word})(?!{letter})"
            for word in sorted(lexicon().fillers)
        )
    )


_LETTERS = _Letters()
