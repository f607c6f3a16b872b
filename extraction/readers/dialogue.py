"""Text transcripts: find the layout, set the header and any notes aside, and read the turns."""

import re
from itertools import groupby

from extraction.call import Participant
from extraction.readers import vocabulary as words
from extraction.readers.dates import seconds, starts_with_date, time_of_day
from extraction.readers.draft import Cue, Cut, Draft, run_on
from extraction.readers.frame import Page, tidy
from extraction.readers.header import EMAIL, describe
from extraction.readers.speakers import LABEL
from extraction.readers.turn_lines import LABELLED, LAYOUTS, TIME_ALONE, TIMED_TEXT, Layout, Opening, best_fit

_AFFILIATION = re.compile(r"(.+?) \(([^()]*)\)")
_CODE = re.compile(r"[{}=_<>\\]|\w\(|\);")


def read(raw_lines: list[str]) -> Draft | None:
    lines = tidy(raw_lines)
    layout, found = _best_layout(lines)
    page = Page(lines, found)
    if not page.body:
        return None
    draft = Draft(_cues(page, layout), _cut(page, layout, raw_lines))
    if not _is_conversation(draft.cues, page):
        return None
    if layout.affiliated:
        _split_affiliations(draft)
    return describe(draft, page.header)


def _best_layout(lines: list[str]) -> tuple[Layout, dict[int, Opening]]:
    indices = [index for index, line in enumerate(lines) if line and not starts_with_date(line[:40])]
    content = [lines[index] for index in indices]
    layout, found = best_fit(content)
    stamped = {
        index: Opening("", match.groupdict().get("text", ""), match["time"], match["noon"])
        for index, line in enumerate(content)
        if (match := TIME_ALONE.fullmatch(line) or TIMED_TEXT.match(line))
    }
    if len(stamped) > 4 * len(found):  # Names were turned off, and a few lines happen to hold a colon.
        layout, found = LAYOUTS[-1], stamped
    elif layout is not LABELLED:
        # Otter gives a time alone where it knows no speaker. Right under a name, a time is speech.
        found |= {index: each for index, each in stamped.items() if not each.text and index - 1 not in found}
    return layout, {indices[index]: opening for index, opening in found.items()}


def _cues(page: Page, layout: Layout) -> list[Cue]:
    turns: list[tuple[str | None, list[str], float | None]] = []
    mark = None  # Meet stamps the time every few minutes, on a line of its own.
    for index in page.body:
        line, opening = page.lines[index], page.openings.get(index)
        if opening:
            turns.append((opening.name or None, [opening.text], _start(opening, layout, mark)))
            mark = None
        elif layout is LABELLED and TIME_ALONE.fullmatch(line) and (not turns or any(turns[-1][1])):
            mark = seconds(re.findall(r"\d[\d:：.,]*", line)[0])
        elif not turns or (layout is LABELLED and _is_aside(page, index)):
            turns.append((None, [line], mark))
        else:
            turns[-1][1].append(line)
    cues = [Cue(speaker, run_on(parts), start) for speaker, parts, start in turns]
    on_the_clock = layout.wall_clock or any(opening.noon for opening in page.openings.values())
    return _from_first(cues) if on_the_clock else cues


def _start(opening: Opening, layout: Layout, mark: float | None) -> float | None:
    if not opening.time:
        return mark
    return (
        time_of_day(opening.time, opening.noon)
        if layout.wall_clock or opening.noon
        else seconds(opening.time)
    )


def _from_first(cues: list[Cue]) -> list[Cue]:
    """Times of day as offsets, across midnight too. A caption may be stamped just before the one above."""
    first = next((cue.start for cue in cues if cue.start is not None), 0)
    return [
        cue if cue.start is None else cue._replace(start=max((cue.start - first + 600) % 86_400 - 600, 0))
        for cue in cues
    ]


def _is_aside(page: Page, index: int) -> bool:
    """A paragraph such as "[Tom joins]" or "Note: …" is kept, but as nobody's words."""
    line = page.lines[index]
    if index and page.lines[index - 1]:
        return False
    label = LABEL.match(line)
    return line[0] + line[-1] in ("[]", "()", "（）") or bool(
        label and words.TOPIC_HEADING.fullmatch(label["name"])
    )


def _cut(page: Page, layout: Layout, raw_lines: list[str]) -> Cut:
    if layout.wall_clock:
        return Cut.ANYWHERE
    from_meet = any("ended after" in line and words.MEET_FOOTER.search(line) for line in raw_lines)
    return Cut.AT_INTERRUPTIONS if from_meet and layout is LABELLED else Cut.AT_TURNS


def _is_conversation(cues: list[Cue], page: Page) -> bool:
    """Licences, source code, settings and logs have labels and times too."""
    text = " ".join(cue.text[:300] for cue in cues[:300])
    if len(_CODE.findall(text)) > 5 + len(text) / 50:
        return False
    voices = [speaker for speaker, _ in groupby(cue.speaker for cue in cues)]
    takes_turns = len(voices) > len(set(voices))
    timed = sum(bool(opening.time) for opening in page.openings.values()) > len(page.openings) / 2
    spoken = sum(bool(words.SPOKEN.search(cue.text[-300:])) for cue in cues[:300]) / len(cues[:300])
    wordy = len(text) > 15 * len(cues[:300]) and len(voices) > 2 * len(set(voices))
    if timed:
        return spoken > 0 or takes_turns or len(cues) < 5
    prose = sum(len(line) for line in page.header if not LABEL.match(line))
    if takes_turns:
        return (spoken >= 0.3 or wordy) and len(page.body) < 20 * len(cues)
    if page.begins_in_notes:  # Gemini's notes without their transcript: "Pricing: Ana offered a discount."
        return False
    return (
        spoken >= 0.5 and len(page.body) <= 8 * len(cues) and prose < 200 + sum(len(cue.text) for cue in cues)
    )


def _split_affiliations(draft: Draft) -> None:
    labels = {label: _AFFILIATION.fullmatch(label) for cue in draft.cues if (label := cue.speaker)}
    owners: dict[str, list[str]] = {}
    for label, match in labels.items():
        if match:
            owners.setdefault(match[1], []).append(label)
    # Namesakes keep their brackets, which are all that tells them apart.
    names = {found[0]: name for name, found in owners.items() if len(found) == 1}
    for label in labels:
        email = match[0] if (match := EMAIL.search(label)) else None
        draft.people.append(Participant(name=names.get(label, label), email=email))
    draft.cues = [cue._replace(speaker=names.get(cue.speaker or "", cue.speaker)) for cue in draft.cues]
