"""How two readings of one call differ."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from evaluation.measures.pairing import pair
from evaluation.measures.readings import Proposed
from extraction.checks import same_thing


class Difference(NamedTuple):
    kind: Literal["added", "dropped", "changed", "rerouted"]
    before: int | None
    after: int | None


def differences(before: Sequence[Proposed], after: Sequence[Proposed]) -> Iterator[Difference]:
    """Rewording, another order and a confidence that stays on its side of the threshold are no change."""
    pairs = pair(before, after)
    for old, was in enumerate(before):
        new = pairs.get(old)
        if new is None:
            yield Difference("dropped", old, None)
        elif was.differences(after[new]) or not _same_title(was.title, after[new].title):
            yield Difference("changed", old, new)
        elif (was.verdict, was.route) != (after[new].verdict, after[new].route):
            yield Difference("rerouted", old, new)
    yield from (Difference("added", None, new) for new in range(len(after)) if new not in pairs.values())


def _same_title(one: str, other: str) -> bool:
    return one == other or same_thing(one, other)
