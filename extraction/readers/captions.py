"""WebVTT, SRT, SBV and older Teams documents: blocks of text under a line of two times."""

import html
import re
from dataclasses import dataclass, field

from extraction.readers import vocabulary as words
from extraction.readers.dates import CLOCK, seconds
from extraction.readers.draft import Cue, Cut, Draft, carries_on, is_finished, run_on
from extraction.readers.header import describe
from extraction.readers.speakers import LABEL, could_be_name, looks_like_name, speakers_among

_TIMING = re.compile(
    rf"({CLOCK}) {{0,9}}(?:--?>|→) {{0,9}}{CLOCK}(?:\s.*)?|(\d+:\d\d:\d\d\.\d+),\d+:\d\d:\d\d\.\d+"
)
_UNPADDED = re.compile(r"\d+:(?:\d:\d+|\d+:\d)\.\d+")
_TEAMS_ID = re.compile(r"([\da-f-]{8,40}/\d{1,9})-\d{1,9}", re.IGNORECASE)
_COMMENT = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?(?:\s([^<>]{0,300}))?>|</v>")
# Only real tags: "under <50k but >20k" is speech.
_MARKUP = re.compile(
    rf"</?(?:[biuc]|ruby|rt)(?:\.[\w.-]{{1,80}})?>|</?(?:font|lang)\b[^<>]{{0,200}}>|<{CLOCK}>|\{{\\an\d\}}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,8};")
_NEW_VOICE = re.compile(r"(?:>>|-) ?(?=[^\d\s])")
_BRACKETED = re.compile(r"\[(?P<name>[^\[\]]{1,100})\]:\s*(?P<text>.*)")


@dataclass
class _Block:
    clock: str
    id: str = ""
    lines: list[str] = field(default_factory=list)


def read(lines: list[str]) -> Draft | None:
    lines = [line.strip() for line in lines]
    head, blocks = _blocks(lines)
    webvtt = any(line.upper().startswith("WEBVTT") for line in head)
    # A conversation may quote a range of times on a line of its own.
    if not webvtt and (not blocks or len(speakers_among(_labels(head))) > len(blocks)):
        return None
    if any(_VOICE.search(line) for block in blocks for line in block.lines):
        cues = _voiced(_by_utterance(blocks))
    elif _has_name_lines(blocks):
        cues = _under_name_lines(blocks)
    else:
        cues = _labelled(_by_utterance(blocks))
    header = [line.removeprefix("NOTE").strip() for line in head if not line.upper().startswith("WEBVTT")]
    draft = describe(Draft(cues, Cut.ANYWHERE), header)
    if webvtt:  # Its comments may date the call, but are no title.
        draft.title = None
    return draft


def _labels(lines: list[str]) -> list[str]:
    return [match["name"] for line in lines if (match := LABEL.match(line)) and words.SPOKEN.search(line)]


def _blocks(lines: list[str]) -> tuple[list[str], list[_Block]]:
    """Cut at timing lines, not blank ones: real files have blank lines inside a cue, and none between."""
    head: list[str] = []
    blocks: list[_Block] = []
    body = head
    for line in lines:
        if line[:1].isdigit() and (timing := _TIMING.fullmatch(line)):
            block = _Block(timing[1] or timing[2], _take_id(body, blocks[-1] if blocks else None))
            blocks.append(block)
            body = block.lines
        else:
            body.append(line)
    for block in blocks:
        block.lines = _spoken(block.lines)
    return head, blocks


def _take_id(lines: list[str], previous: _Block | None) -> str:
    """Remove the next cue's id from the end of the lines before it. A spoken "2" stays."""
    last = next((index for index in reversed(range(len(lines))) if lines[index]), None)
    if last is None:
        return ""
    line = lines[last]
    stands_alone = last == len(lines) - 1 and last > 0 and not lines[last - 1] and any(lines[:last])
    if line.isdecimal() and len(line) < 10:
        counts_on = previous is None or (previous.id.isdecimal() and int(line) == int(previous.id[:9]) + 1)
        is_id = counts_on or stands_alone or bool(previous and previous.id and last == len(lines) - 1 > 0)
    else:
        named = stands_alone and not is_finished(line) and not LABEL.match(line)
        is_id = named or bool(_TEAMS_ID.fullmatch(line))
    return lines.pop(last) if is_id else ""


def _spoken(lines: list[str]) -> list[str]:
    kept: list[str] = []
    after_blank = in_comment = in_notes = False
    for line in lines:
        if not line:
            after_blank, in_comment = True, False
            continue
        if after_blank:
            in_comment = bool(_COMMENT.match(line) or words.NOTICE.fullmatch(line))
            in_notes = in_notes or bool(kept and words.NOTES_HEADING.fullmatch(line.strip("#*:： ")))
        if not (in_comment or in_notes):
            kept.append(line)
        after_blank = False
    return kept


def _by_utterance(blocks: list[_Block]) -> list[list[_Block]]:
    """Teams interleaves the parts of one utterance with what others say meanwhile."""
    utterances: dict[str | int, list[_Block]] = {}
    for index, block in enumerate(blocks):
        part = _TEAMS_ID.fullmatch(block.id)
        utterances.setdefault(part[1] if part else index, []).append(block)
    return list(utterances.values())


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text))


def _voiced(utterances: list[list[_Block]]) -> list[Cue]:
    cues = []
    for parts in utterances:
        speaker = None
        for block in parts:
            pieces = _VOICE.split(run_on(block.lines))
            # An untagged part of a tagged utterance is the same person's.
            voices = [speaker, *(voice and _plain(voice) for voice in pieces[1::2])]
            for voice, text in zip(voices, pieces[::2], strict=True):
                if text.strip():
                    cues.append(Cue(voice, _plain(text), seconds(block.clock)))
                    speaker = voice
    return cues


def _has_name_lines(blocks: list[_Block]) -> bool:
    firsts = [block.lines[0] for block in blocks if len(block.lines) > 1]
    names = [line for line in firsts if could_be_name(line) and not LABEL.match(line)]
    if not names or len(names) < 0.7 * len(blocks):
        return False
    if any(_UNPADDED.fullmatch(block.clock) for block in blocks):
        return True
    return len(set(names)) < len(names) and all(
        looks_like_name(name) and not is_finished(name) for name in names
    )


def _under_name_lines(blocks: list[_Block]) -> list[Cue]:
    speakers = {block.lines[0] for block in blocks if len(block.lines) > 1}
    cues = []
    for block in blocks:
        whole, _, milliseconds = block.clock.replace(",", ".").partition(".")
        start = round(seconds(whole) + int(milliseconds[:3] or 0) / 1000, 3)  # Unpadded: 2.90 is 2.090.
        if block.lines and block.lines[0] in speakers:
            cues.append(Cue(block.lines[0], run_on(block.lines[1:]), start))
        else:
            cues.append(Cue(None, run_on(block.lines), start))
    return cues


def _labelled(utterances: list[list[_Block]]) -> list[Cue]:
    blocks = [block for parts in utterances for block in parts if block.lines]
    bodies = [[_plain(line) for line in block.lines] for block in blocks]
    labels = [[_label(line) for line in body] for body in bodies]
    opening = [found[0]["name"] for found in labels if found[0]]
    speakers = speakers_among(opening, lenient=len(opening) > 0.7 * len(blocks))
    if len(opening) == 1 and len(blocks) > 5:  # One colon in a file of unnamed cues is punctuation.
        speakers = set()
    if speakers:
        speakers |= speakers_among(label["name"] for found in labels for label in found[1:] if label)
    cues: list[Cue] = []
    for block, body, found in zip(blocks, bodies, labels, strict=True):
        start = seconds(block.clock)
        for index, (line, label) in enumerate(zip(body, found, strict=True)):
            if label and label["name"] in speakers:
                cues.append(Cue(label["name"], label["text"], start))
            else:
                cues.append(Cue(_still_speaking(cues, line, opens_cue=index == 0), line, start))
    return cues


def _label(line: str) -> re.Match[str] | None:
    offset = dash.end() if (dash := _NEW_VOICE.match(line)) else 0
    return _BRACKETED.match(line, offset) or LABEL.match(line, offset)


def _still_speaking(cues: list[Cue], line: str, *, opens_cue: bool) -> str | None:
    """A cue with no name has no speaker, unless it ends the sentence of the one before."""
    if not cues or _NEW_VOICE.match(line):
        return None
    before = cues[-1]
    caseless = not line[:1].isupper() and not is_finished(before.text)
    return before.speaker if not opens_cue or caseless or carries_on(before.text, line) else None
