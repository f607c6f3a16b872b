"""The lines that open a turn in a text transcript. Most tools' layouts differ in nothing else."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from extraction.readers.dates import CLOCK
from extraction.readers.speakers import COLON, LABEL, NAME, looks_like_name, speakers_among

_TIME = rf"(?P<time>{CLOCK})(?: ?(?P<noon>[AaPp])[Mm])?"
_SPAN = rf"{_TIME}(?: ?(?:-->|[-–~]) ?{CLOCK})?"
_BRACKETED = rf"[\[(（【]{_SPAN}[\])）】]"
_TEXT = r"(?P<text>.*)"
_GAP = r"\s{1,20}"

_ANY_TIME = re.compile(r"[:：]\d")
TIME_ALONE = re.compile(rf"[\[(（]?{_SPAN}[\])）]?")
TIMED_TEXT = re.compile(rf"{_BRACKETED}\s*{_TEXT}")


@dataclass(frozen=True)
class Layout:
    patterns: tuple[re.Pattern[str], ...]
    unmistakable: bool = False  # Nobody speaks like this, so the name may be anything.
    wall_clock: bool = False
    affiliated: bool = False  # Brackets after the name hold a company or an address.


def _patterns(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern) for pattern in patterns)


# Speech starts on the line of its label: plain text, Markdown, Meet, Tencent Meeting, Rev.
LABELLED = Layout(
    (
        *_patterns(
            rf"{_BRACKETED}[ \t-]{{0,9}}{NAME}{COLON}{_TEXT}",
            rf"{_SPAN}[ \t|–-]{{1,9}}{NAME}{COLON}{_TEXT}",
            rf"{NAME} {{0,3}}{_BRACKETED}(?:{COLON}|\s+|$){_TEXT}",
            rf"{NAME}{COLON}{_BRACKETED}\s*{_TEXT}",
            rf"{NAME}{_GAP}{_TIME}{COLON}(?!\d){_TEXT}",
            rf"[\[【](?P<name>[^\[\]【】:：]{{1,100}})[\]】]{COLON}{_TEXT}",
        ),
        LABEL,
    )
)
# Where two fit equally well, the first wins.
LAYOUTS = (
    # Zoom's saved captions
    Layout(_patterns(rf"\[(?P<name>[^\[\]]{{1,100}})\] {_TIME}"), unmistakable=True, wall_clock=True),
    # Fathom
    Layout(_patterns(rf"@?{_TIME} [-–] (?P<name>[^:：]{{1,200}})"), affiliated=True),
    # Gong
    Layout(_patterns(rf"{_TIME} ?\| ?(?P<name>[^:：|]{{1,100}})"), unmistakable=True),
    # Otter, Teams and Tingwu put several spaces before the time.
    Layout(_patterns(rf"{NAME}(?: {{2,20}}|\t)(?<!\s{{21}}){_TIME}"), unmistakable=True),
    # Feishu has one, and so have those three after a trip through an editor.
    Layout(_patterns(rf"{NAME}(?: [-–|•·])?{_GAP}{_TIME}")),
    LABELLED,
    Layout(_patterns(rf"{_BRACKETED}{_GAP}{NAME}", rf"{_TIME}{_GAP}{NAME}")),
    Layout(_patterns(r"[\[【](?P<name>[^\[\]【】:：]{1,40})[\]】] ?(?P<text>.+)")),
)


class Opening(NamedTuple):
    name: str
    text: str
    time: str | None
    noon: str | None


def best_fit(lines: list[str]) -> tuple[Layout, dict[int, Opening]]:
    """The layout in which the most lines open a turn, and those lines by their index."""
    timed = [bool(_ANY_TIME.search(line, 0, 250)) for line in lines]
    fits = []
    for layout in LAYOUTS:
        fits.append((layout, found := _openings(lines, timed, layout)))
        if layout.unmistakable and len(found) > 0.4 * len(lines):
            break
    return max(fits, key=lambda fit: len(fit[1]))


def _openings(lines: list[str], timed: list[bool], layout: Layout) -> dict[int, Opening]:
    untimed = [pattern for pattern in layout.patterns if "time" not in pattern.groupindex]
    found = {}
    for index, line in enumerate(lines):
        for pattern in layout.patterns if timed[index] else untimed:
            if match := pattern.fullmatch(line):
                parts = match.groupdict()
                name = parts["name"].strip().removesuffix("共享音频").strip() or parts["name"]
                found[index] = Opening(name, parts.get("text") or "", parts.get("time"), parts.get("noon"))
                break
    if layout.unmistakable:
        return found
    speakers = _speakers(found, len(lines))
    return {index: opening for index, opening in found.items() if opening.name in speakers}


def _speakers(found: dict[int, Opening], line_count: int) -> set[str]:
    timed = [opening.name for opening in found.values() if opening.time]
    if len(timed) > len(found) / 2 and any(opening.text for opening in found.values() if opening.time):
        # Every turn has its time, so a line without one is wrapped speech unless it names a known speaker.
        return speakers_among(timed, lenient=True)
    names = [opening.name for opening in found.values()]
    speakers = speakers_among(names)
    # Someone who types names in small letters does so for everyone.
    typed = speakers and not any(looks_like_name(name) for name in speakers)
    return speakers_among(names, lenient=True) if typed or len(names) == line_count else speakers
