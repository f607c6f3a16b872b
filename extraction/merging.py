"""Joins what a model proposed for each part of a long call.

When in doubt both proposals stay: the checks mark a duplicate, but nothing brings back a dropped one.
"""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from extraction.contract import ACTION, Action, CreateTask, NoAction, SendFollowUp, UpdateOpportunity

_WORD = re.compile(r"[a-z0-9]+|\w")


def merge(parts: Sequence[Sequence[object]]) -> list[object]:
    """The parts' entries in order, less the overlaps' repeats and the parts that found nothing."""
    if len(parts) == 1:
        return list(parts[0])
    merged: list[object] = []
    before: list[Action] = []
    for entries in parts:
        actions = [_valid(entry) for entry in entries]
        if not all(isinstance(action, NoAction) for action in actions):
            merged.extend(
                entry
                for entry, action in zip(entries, actions, strict=True)
                if not _take_twin(action, before)
            )
        before = [action for action in actions if action]
    # Next steps come up at a call's end, so that part has the best evidence for there being none.
    return merged or [parts[-1][0]]


def _valid(entry: object) -> Action | None:
    try:
        return ACTION.validate_python(entry)
    except ValidationError:
        return None


def _take_twin(action: Action | None, earlier: list[Action]) -> bool:
    """Removes the action that this one repeats, since one sentence can hold two promises."""
    twin = next((other for other in earlier if action and _repeats(action, other)), None)
    if twin:
        earlier.remove(twin)
    return twin is not None


def _repeats(one: Action, other: Action) -> bool:
    (facts, wording), (other_facts, other_wording) = _gist(one), _gist(other)
    return (
        one.action_type == other.action_type
        and list(map(_plain, facts)) == list(map(_plain, other_facts))
        and _covers(one.evidence, other.evidence)
        and _covers(other.evidence, one.evidence)
        and _says_the_same(wording, other_wording)
    )


def _gist(action: Action) -> tuple[list[str | None], str]:
    """What a repeat has exactly, and what it may word differently."""
    match action:
        case CreateTask():
            return [action.owner, action.due_phrase], action.title.casefold()
        case UpdateOpportunity(field="next_step"):
            return [action.field], action.value.casefold()
        case UpdateOpportunity():
            return [action.field, action.value], ""
        case SendFollowUp():
            return [action.recipient], action.subject.casefold()
        case NoAction():
            return [], ""


def _says_the_same(one: str, other: str) -> bool:
    """One adds words to the other and changes none: "the SOC 1 report" is not "the SOC 2 report"."""
    words, other_words = (set(_WORD.findall(text)) - {"a", "an", "the"} for text in (one, other))
    return words <= other_words or other_words <= words


def _covers(quotes: list[str], others: list[str]) -> bool:
    plain = [_plain(other) for other in others]
    return all(any(quote in other or other in quote for other in plain) for quote in map(_plain, quotes))


def _plain(text: str | None) -> str:
    return re.sub(r"(?!(?<=\d)\.\d)\W", "", (text or "").casefold())
