"""Which of a call's earlier actions a new run has found again. Models reword titles, so evidence decides."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from core.values import Value
from extraction.verdicts import Span

SIMILAR_WORDS = 70


class Sighting(Value):
    action_type: str
    subject: str | None
    """The owner, field or recipient. None where it is not known, which fits any."""
    evidence: list[Span]
    """In the present text of the call. Empty where a new revision has changed the words."""
    quotes: list[str]
    title: str = ""


def likeness(earlier: Sighting, new: Sighting) -> float:
    """Zero unless they are the same action."""
    if earlier.action_type != new.action_type:
        return 0
    if earlier.action_type == "no_action":
        return 1
    if earlier.subject and new.subject and earlier.subject != new.subject:
        return 0
    if earlier.evidence:
        return 100 if any(old.overlaps(span) for old in earlier.evidence for span in new.evidence) else 0
    scores = (
        fuzz.partial_ratio(old, quote, score_cutoff=SIMILAR_WORDS)
        for old in earlier.quotes
        for quote in new.quotes
    )
    return max(scores, default=0)


def pair(earlier: Sequence[Sighting], new: Sequence[Sighting]) -> dict[int, int]:
    """For each new sighting that has one, the index of its earlier one. No earlier one is used twice."""
    # One sentence can hold two promises by one person. Only then does the title tell them apart.
    candidates = sorted(
        (-score, -fuzz.token_set_ratio(old.title, sighting.title), new_index, old_index)
        for new_index, sighting in enumerate(new)
        for old_index, old in enumerate(earlier)
        if (score := likeness(old, sighting))
    )
    pairs: dict[int, int] = {}
    for _, _, new_index, old_index in candidates:
        if new_index not in pairs and old_index not in pairs.values():
            pairs[new_index] = old_index
    return pairs
