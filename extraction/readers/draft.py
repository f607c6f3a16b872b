"""What every reader produces, and how its cues become a call's turns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from extraction.call import Call, Participant, Turn
from extraction.readers.limits import MAX_NAME, MAX_PARTICIPANTS

# A speaker's cues are gathered into turns of about a paragraph. Speech that has no punctuation at
# all is cut at the larger size, so that it can still be shown and split for a model.
_PARAGRAPH = 500
_LONGEST_SENTENCE = 2_000
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]")
_SENTENCE_ENDS = tuple(".!?…。！？")


class Cue(NamedTuple):
    speaker: str | None
    text: str
    start: float | None = None


class Cut(Enum):
    """Where a layout cuts speech, which decides what is put back together."""

    AT_TURNS = auto()
    ANYWHERE = auto()
    AT_INTERRUPTIONS = auto()


@dataclass
class Draft:
    cues: list[Cue]
    cut: Cut = Cut.AT_TURNS
    id: str | None = None
    title: str | None = None
    started_at: datetime | None = None
    people: list[Participant] = field(default_factory=list)

    def call(self) -> Call:
        cues = _joined(self.cues, self.cut)
        speakers = list(dict.fromkeys(cue.speaker for cue in cues if cue.speaker))
        names = _full_names(speakers, self.people)
        listed = {person.name for person in self.people}
        unlisted = [name for name in dict.fromkeys(names.values()) if name not in listed]
        return Call(
            id=self.id or None,
            title=(self.title or "").strip()[:MAX_NAME] or None,
            started_at=self.started_at,
            participants=self.people + [Participant(name=name) for name in unlisted],
            turns=[
                Turn(speaker=names.get(cue.speaker or ""), text=cue.text, start=cue.start) for cue in cues
            ],
        )


def run_on(pieces: Iterable[str]) -> str:
    """Lines or words as running text: a space between them, except where Chinese needs none."""
    parts: list[str] = []
    for piece in pieces:
        if piece := " ".join(piece.split()):
            if parts and not (_UNSPACED.match(parts[-1][-1]) and _UNSPACED.match(piece)):
                parts.append(" ")
            parts.append(piece)
    return "".join(parts)


def is_finished(text: str) -> bool:
    return text.rstrip("\"'”’」)） ").endswith(_SENTENCE_ENDS)


def carries_on(before: str, after: str) -> bool:
    """Whether `after` reads as the rest of a sentence that `before` left open."""
    return not is_finished(before) and (after[:1].islower() or before.endswith((",", "，", "、")))


def _joined(cues: list[Cue], cut: Cut) -> list[Cue]:
    turns: list[Cue] = []
    for speaker, text, start in cues:
        cue = Cue(" ".join((speaker or "").split()) or None, " ".join(text.split()), start)
        if not cue.text:
            continue
        if turns and _extends(turns[-1], cue, cut):
            turns[-1] = _extended(turns[-1], cue)
        elif cut is Cut.AT_INTERRUPTIONS and len(turns) > 1 and _resumes(turns[-2], turns[-1], cue):
            turns[-2] = _extended(turns[-2], cue)
        else:
            turns.append(cue)
    return turns


def _extended(turn: Cue, cue: Cue) -> Cue:
    space = "" if _UNSPACED.match(turn.text[-1]) and _UNSPACED.match(cue.text) else " "
    return Cue(turn.speaker, turn.text + space + cue.text, turn.start)


def _extends(turn: Cue, cue: Cue, cut: Cut) -> bool:
    if turn.speaker != cue.speaker or len(turn.text) > _LONGEST_SENTENCE:
        return False
    if cut is not Cut.ANYWHERE:
        return carries_on(turn.text, cue.text)
    # Unnamed cues may be different people's, so they are joined only within a sentence.
    same_breath = cue.speaker is not None and len(turn.text) < _PARAGRAPH
    return same_breath or not is_finished(turn.text) or cue.text[0].islower()


def _resumes(turn: Cue, interruption: Cue, cue: Cue) -> bool:
    brief = len(interruption.text) <= 20 or not is_finished(interruption.text)
    # Where nothing is capitalised, a small letter says nothing about sentences.
    return brief and turn.text[0].isupper() and _extends(turn, cue, Cut.AT_TURNS)


def _full_names(speakers: list[str], people: list[Participant]) -> dict[str, str]:
    """Gong labels turns "Ana" and lists "Ana Ruiz". A first name that fits one person is that person."""
    if max(len(speakers), len(people)) > MAX_PARTICIPANTS:
        people = []
    listed = {person.name for person in people}
    names = {}
    for speaker in speakers:
        fits = [name for name in listed if f"{name.casefold()} ".startswith(f"{speaker.casefold()} ")]
        names[speaker] = fits[0] if len(fits) == 1 and fits[0] not in speakers else speaker
    return names
