"""Which actions of two lists are the same one, whether or not their details agree."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from evaluation.measures.examples import Item
from extraction.checks import same_thing


def likeness(one: Item, other: Item) -> float:
    """Zero unless they are the same action. A call may state a promise twice, so titles can join them too."""
    if (one.action_type, one.field) != (other.action_type, other.field):
        return 0
    overlap = any(mine.overlaps(theirs) for mine in one.spans for theirs in other.spans)
    if one.action_type == "create_task" and not (overlap or same_thing(one.title, other.title)):
        return 0
    return 1 + overlap + fuzz.token_set_ratio(one.title, other.title) / 100 + (not one.differences(other)) / 2


def pair(left: Sequence[Item], right: Sequence[Item]) -> dict[int, int]:
    """For each index on the left that has one, its partner on the right. The most alike are joined first."""
    candidates = sorted(
        (-score, mine, theirs)
        for mine, one in enumerate(left)
        for theirs, other in enumerate(right)
        if (score := likeness(one, other))
    )
    pairs: dict[int, int] = {}
    for _, mine, theirs in candidates:
        if mine not in pairs and theirs not in pairs.values():
            pairs[mine] = theirs
    return pairs
