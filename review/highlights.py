"""A transcript cut into pieces for a template, so that highlights are exact and the words stay text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.call import Turn
from extraction.verdicts import Span

TURNS_AROUND = 4


@dataclass(frozen=True)
class Piece:
    text: str
    is_quote: bool = False
    is_doubt: bool = False


@dataclass(frozen=True)
class ShownTurn:
    index: int
    speaker: str | None
    clock: str
    pieces: list[Piece]
    skipped_before: int


def shown_turns(
    turns: Sequence[Turn], quotes: Iterable[Span] = (), doubts: Iterable[Span] = (), *, whole: bool = False
) -> list[ShownTurn]:
    """The marked turns with the talk around each, or else the whole call."""
    quoted, doubted = _by_turn(quotes), _by_turn(doubts)
    marked = quoted.keys() | doubted.keys()
    near = {index + step for index in marked for step in range(-TURNS_AROUND, TURNS_AROUND + 1)}
    indices = [index for index in range(len(turns)) if whole or not marked or index in near]
    return [
        ShownTurn(
            index=index,
            speaker=turns[index].speaker,
            clock=_clock(turns[index].start),
            pieces=_pieces(turns[index].text, quoted.get(index, []), doubted.get(index, [])),
            skipped_before=index - previous - 1,
        )
        for previous, index in pairwise([-1, *indices])
    ]


def _by_turn(spans: Iterable[Span]) -> dict[int, list[Span]]:
    grouped = defaultdict(list)
    for span in spans:
        grouped[span.turn].append(span)
    return grouped


def _pieces(text: str, quotes: list[Span], doubts: list[Span]) -> list[Piece]:
    if text and not quotes and not doubts:
        return [Piece(text)]
    cuts = sorted({0, len(text), *(edge for span in quotes + doubts for edge in (span.start, span.end))})
    return [
        Piece(
            text[start:end],
            is_quote=any(span.start <= start < span.end for span in quotes),
            is_doubt=any(span.start <= start < span.end for span in doubts),
        )
        for start, end in pairwise(cuts)
    ]


def _clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
