"""Telling a speaker's label from other words that stand before a colon or a time."""

import re
from collections import Counter
from collections.abc import Iterable

from extraction.readers import vocabulary as words

NAME = r"(?P<name>[^\s:：][^:：]{0,99}?)"
# A colon between digits is a time's, and one before slashes a link's.
COLON = r" {0,3}(?:：|:(?!//)(?!(?<=\d:)\d\d))\s*"
LABEL = re.compile(rf"{NAME}{COLON}(?P<text>.*)")

_ASIDE = re.compile(r" ?[(（\[【][^()（）]*[)）\]】]| [-–|@] .*")
_PARTICLE = re.compile("d[aeiu]|del|della|de[rn]|dos|l[ae]|v[ao]n|bin|al|of|from|and")
_NOT_SPEAKERS = (
    words.DATE_KEY,
    words.TITLE_KEY,
    words.PEOPLE_KEY,
    words.OTHER_KEY,
    words.NOTES_HEADING,
    words.TOPIC_HEADING,
    words.TRANSCRIPT_HEADING,
    words.LEAD_IN,
)
_CHINESE = re.compile("[\u3400-\u9fff]")


def speakers_among(labels: Iterable[str], *, lenient: bool = False) -> set[str]:
    """The labels that name people: those that look like a name, and odd ones ("iPhone", "ana") that recur.

    `lenient` takes odd ones at first sight, for a layout in which a label can hardly be anything else.
    """
    return {
        label
        for label, count in Counter(labels).items()
        if could_be_name(label) and (lenient or count > 1 or looks_like_name(label))
    }


def could_be_name(label: str) -> bool:
    core = _core(label)
    if words.SPEAKER_NUMBER.fullmatch(core):
        return True
    if len(core.split()) > 7 or len(_CHINESE.findall(core)) > 16 or not re.match(r"[\w+@(\[【]", label):
        return False
    return not words.CLAUSE.search(core) and not any(pattern.fullmatch(core) for pattern in _NOT_SPEAKERS)


def looks_like_name(label: str) -> bool:
    core = _core(label)
    if words.SPEAKER_NUMBER.fullmatch(core):
        return True
    parts = [part for part in core.split() if not _PARTICLE.fullmatch(part)]
    return (
        0 < len(parts) <= 5
        and core[0].isalpha()
        and len(_CHINESE.findall(core)) <= 6
        and not any(part[0].islower() for part in parts)
    )


def numbered(speaker: object) -> str | None:
    """Speech-to-text services call people 0, 1 or A, B."""
    if speaker is None or not (name := str(speaker).strip().removesuffix(".0")):
        return None
    return f"Speaker {name}" if re.fullmatch(r"\d{1,3}|[A-Z]", name) else name


def _core(label: str) -> str:
    return _ASIDE.sub("", label).strip() or label
