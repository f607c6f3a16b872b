"""Finds a quote in a call: word for word, or failing that, nearly."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from os.path import commonprefix

from rapidfuzz.distance import LCSseq

from extraction.checks.languages import lexicon
from extraction.checks.script import Script
from extraction.checks.spelling import WORD, fold, is_han

NEAR_ENOUGH = 0.7  # the share of a quote's words that a near match has, in order
_MAX_PLACES = 2_000
_MAX_TRIES = 60

_WORDS = re.compile(f"({WORD})")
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
            key = "" if word in lexicon().fillers else re.sub("['\u0300-\u036f]", "", word)
        self[word] = key
        return key


class _Words:
    def __init__(self, folded: str) -> None:
        pieces = _WORDS.split(folded)
        offsets = list(accumulate(map(len, pieces)))
        keys = list(map(_Keys().__getitem__, pieces[1::2]))
        self.keys = list(filter(None, keys))
        self.starts = list(compress(offsets[0::2], keys))
        self.ends = list(compress(offsets[1::2], keys))
        self.joined = "".join(self.keys)


class Quotes:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._call = _Words(script.folded)
        self._bounds = [0, *accumulate(map(len, self._call.keys))]

    def find(self, quote: str) -> list[Place]:
        """Every place that has the quote, or else the one that comes nearest."""
        folded = fold(quote).strip()
        forms = dict.fromkeys([folded, self._without_speakers(folded), _LABEL.sub("", folded).strip()])
        for form in forms:
            if places := self._exact(form):
                return places
        bare = self._without_speakers(folded)
        near = self._elided(bare) or self._near(_Words(bare).keys)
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
        quote = _Words(folded)
        if not quote.keys:
            return self._literal(folded)
        opening, closing = folded[: quote.starts[0]], folded[quote.ends[-1] :]
        places: list[Place] = []
        at = self._call.joined.find(quote.joined)
        while at >= 0 and len(places) < _MAX_PLACES:
            first, last = self._word_at(at), self._word_at(at + len(quote.joined))
            if first is not None and last is not None:
                start, end = self._call.starts[first], self._call.ends[last - 1]
                if not self._splits_a_word(start) and not self._splits_a_word(end):
                    places.append(self._widened(start, end, opening, closing))
            at = self._call.joined.find(quote.joined, self._bounds[bisect_left(self._bounds, at + 1)])
        return places

    def _literal(self, folded: str) -> list[Place]:
        """For a quote with no words to compare, such as "Um." or an emoji."""
        found = re.search(rf"(?<![a-z]){re.escape(folded)}(?![a-z])", self._script.folded) if folded else None
        return [Place(*found.span())] if found else []

    def _word_at(self, position: int) -> int | None:
        word = bisect_left(self._bounds, position)
        return word if self._bounds[word] == position else None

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
        before = commonprefix([opening[::-1], folded[max(start - len(opening), 0) : start][::-1]])
        after = commonprefix([closing, folded[end : end + len(closing)]])
        return Place(start - len(before.rstrip()), end + len(after.rstrip()))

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

    def _near(self, quote: list[str]) -> Place | None:
        """Aligns the quote around each place where one of its rarest words stands."""
        anchors = sorted(enumerate(quote), key=lambda pair: len(self._places.get(pair[1], ())))
        origins = (at - offset for offset, word in anchors for at in self._places.get(word, ()))
        slack = 2 + len(quote) // 3
        best, most = None, (NEAR_ENOUGH * len(quote), -len(self._call.keys))
        for origin in dict.fromkeys(origin for origin, _ in zip(origins, range(_MAX_TRIES), strict=False)):
            start = max(origin - slack, 0)
            window = self._call.keys[start : origin + len(quote) + slack]
            shared = LCSseq.similarity(quote, window)
            if shared < max(most[0], 2):
                continue
            blocks = LCSseq.editops(quote, window).as_matching_blocks()[:-1]
            first, last = start + blocks[0].b, start + blocks[-1].b + blocks[-1].size - 1
            if (shared, first - last) > most:
                best, most = (
                    Place(self._call.starts[first], self._call.ends[last], False),
                    (shared, first - last),
                )
        return best

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, word in enumerate(self._call.keys):
            places[word].append(at)
        return places
