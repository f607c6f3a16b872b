"""BM25 over packed postings, and the least score at which an article fits a question."""

import heapq
import math
import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from support.knowledge.terms import is_han

Posting = tuple[int, int, int]
"""An article's id, how often it has the term, and how many terms it has."""

_PACKED = struct.Struct("<III")

SATURATION = 2.0
LENGTH_EFFECT = 0.75

LEAST_FIT = 0.12
"""Of the score of an article that was about every word of the question."""
LONGEST_QUESTION = 6
"""In rare words. A long message says much that no article needs to match."""
UNKNOWN_PAIR = 0.35
"""Most pairs of Chinese characters that no article has only straddle two words."""
LEAST_BESIDE_BEST = 0.2


def packed(postings: Iterable[Posting]) -> bytes:
    return b"".join(_PACKED.pack(*posting) for posting in postings)


def unpacked(postings: bytes) -> Iterator[Posting]:
    return _PACKED.iter_unpack(postings)


@dataclass(frozen=True)
class Ranker:
    articles: int
    length: int

    def best(
        self, postings: Mapping[str, bytes], limit: int, among: Collection[int] | None = None
    ) -> list[int]:
        """The ids of the articles that fit, best first. A term that no article has comes with no postings."""
        scores = self._scores(postings.values())
        candidates = scores if among is None else scores.keys() & among
        ranked = heapq.nlargest(limit, candidates, key=scores.__getitem__)
        if not ranked or scores[ranked[0]] < LEAST_FIT * self._ideal(postings):
            return []
        return [id for id in ranked if scores[id] >= LEAST_BESIDE_BEST * scores[ranked[0]]]

    def _scores(self, all_postings: Iterable[bytes]) -> dict[int, float]:
        fixed = SATURATION * (1 - LENGTH_EFFECT)
        per_term = SATURATION * LENGTH_EFFECT * self.articles / max(self.length, 1)
        scores: dict[int, float] = {}
        for postings in all_postings:
            weight = self._rarity(len(postings) // _PACKED.size)
            for id, count, length in unpacked(postings):
                scores[id] = scores.get(id, 0) + weight * count / (count + fixed + per_term * length)
        return scores

    def _ideal(self, postings: Mapping[str, bytes]) -> float:
        rarest, ideal = self._rarity(1), 0.0
        for term, found in postings.items():
            if found:
                ideal += self._rarity(len(found) // _PACKED.size)
            elif term.isalpha():  # An order's number is no sign that the question is about something else.
                ideal += rarest * (UNKNOWN_PAIR if is_han(term) else 1)
        return min(ideal, rarest * LONGEST_QUESTION)

    def _rarity(self, articles_with_term: int) -> float:
        return math.log(1 + (self.articles - articles_with_term + 0.5) / (articles_with_term + 0.5))
