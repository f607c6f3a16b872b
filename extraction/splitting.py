"""Splits a call that is too long for a model into parts that overlap."""

import re
from collections.abc import Iterator, Sequence

from extraction.call import Turn
from extraction.providers.tokens import estimate

# A speaker's name counts the same whatever it is, so that naming one later moves no boundary.
_SPEAKER_TOKENS = 6
_MOST_OVERLAP = 1000
_BREAKS = (re.compile(r"(?<=[.!?]\s)|(?<=[。！？])"), re.compile(r"(?<=[\s，、；])"))


def split(turns: Sequence[Turn], budget: int) -> list[list[Turn]]:
    """Parts of at most `budget` tokens. Each repeats the end of the last, as a request needs its yes."""
    if sum(map(_size, turns)) <= budget:
        return [list(turns)]
    overlap = min(budget // 5, _MOST_OVERLAP)
    parts: list[list[Turn]] = [[]]
    used = 0
    for turn in _fitted(turns, budget - overlap):
        size = _size(turn)
        if used + size > budget:
            parts.append(_ending(parts[-1], overlap))
            used = sum(map(_size, parts[-1]))
        parts[-1].append(turn)
        used += size
    return parts


def _size(turn: Turn) -> int:
    return estimate(turn.text) + _SPEAKER_TOKENS


def _fitted(turns: Sequence[Turn], limit: int) -> Iterator[Turn]:
    for turn in turns:
        if _size(turn) <= limit:
            yield turn
        else:
            # Pieces well under the limit let the parts fill up.
            for text in _pieces(turn.text, limit // 4):
                yield turn.model_copy(update={"text": text})


def _ending(turns: Sequence[Turn], limit: int) -> list[Turn]:
    """The last turns that fit the limit, led by the closing sentences of the one that does not."""
    kept: list[Turn] = []
    for turn in reversed(turns):
        if _size(turn) > limit:
            if text := _closing_words(turn.text, limit - _SPEAKER_TOKENS):
                kept.append(turn.model_copy(update={"text": text}))
            break
        kept.append(turn)
        limit -= _size(turn)
    return kept[::-1]


def _closing_words(text: str, limit: int) -> str:
    kept: list[str] = []
    for unit in reversed(list(_units(text, limit))):
        limit -= _tokens(unit)
        if limit < 0:
            break
        kept.append(unit)
    return "".join(reversed(kept))


def _pieces(text: str, limit: int) -> Iterator[str]:
    piece: list[str] = []
    used = 0
    for unit in _units(text, limit):
        if piece and used + _tokens(unit) > limit:
            yield "".join(piece)
            piece, used = [], 0
        piece.append(unit)
        used += _tokens(unit)
    yield "".join(piece)


def _tokens(unit: str) -> int:
    return estimate(unit) + 1  # Estimates round down, and their sum must not fall short of the whole's.


def _units(text: str, limit: int, breaks: Sequence[re.Pattern[str]] = _BREAKS) -> Iterator[str]:
    """Sentences; words where a sentence is over the limit; runs of characters where a word is."""
    if _tokens(text) <= limit:
        yield text
    elif breaks:
        for unit in filter(None, breaks[0].split(text)):
            yield from _units(unit, limit, breaks[1:])
    else:
        step = max(limit // 4, 1)
        yield from (text[start : start + step] for start in range(0, len(text), step))
