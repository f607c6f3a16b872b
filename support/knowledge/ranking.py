"""BM25 over packed postings, and the least score at which an article fits a question."""

import math
import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from support.knowledge.terms import is_han

Posting = tuple[int, int, int]
"""An article's id, how often it has the term, and how many terms it has."""

_PACKED = struct.Struct("<III")

SATURATION = 2.0
LENGTH_EFFECT = 0.4

LEAST_FIT = 0.12
"""Of the score of an article that was about every word of the question."""
LONGEST_QUESTION = 4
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

    def best(self, postings: Mapping[str, bytes], limit: int, among: list[int] | None = None) -> list[int]:
        """The ids of the articles that fit, best first. A term that no article has comes with no postings."""
        if not any(postings.values()):
            return []
        scores = self._scores(postings.values())
        if among is not None:
            scores[~np.isin(np.arange(len(scores)), among)] = 0
        top = scores.max()
        if top < LEAST_FIT * self._ideal(postings):
            return []
        ids = np.flatnonzero(scores >= LEAST_BESIDE_BEST * top)
        return [int(id) for id in ids[np.argsort(-scores[ids], kind="stable")[:limit]]]

    def _scores(self, all_postings: Collection[bytes]) -> NDArray[np.float64]:
        """Indexed by the articles' ids."""
        sizes = [len(postings) // _PACKED.size for postings in all_postings]
        ids, counts, lengths = np.frombuffer(b"".join(all_postings), "<u4").reshape(-1, 3).T
        rarities = np.repeat([self._rarity(size) for size in sizes], sizes)
        relative_lengths = lengths * (self.articles / max(self.length, 1))
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_lengths)
        return np.bincount(ids, rarities * counts / (counts + damping)).astype(np.float64)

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
