"""The parts that JSON exports have in common. They differ mostly in what they call a key."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from extraction.readers.dates import CLOCK, find_moment, from_epoch, seconds
from extraction.readers.draft import Cue
from extraction.readers.speakers import numbered

_CLOCK = re.compile(CLOCK)


def any_of(*keys: str, default: object = None) -> Any:
    """A field that takes the first of these keys that is present. A dot goes one level down."""
    paths = [
        AliasPath(first, *(int(step) if step.isdigit() else step for step in rest))
        for first, *rest in (key.split(".") for key in keys)
    ]
    return Field(default=default, validation_alias=AliasChoices(*paths))


def _offset(value: object) -> object:
    if not isinstance(value, str):
        return value
    return seconds(value) if _CLOCK.fullmatch(value) else value.removesuffix("s") or None


def _moment(value: object) -> datetime | None:
    text = str(value)
    return from_epoch(float(text)) if re.fullmatch(r"\d{10,13}(?:\.\d{1,9})?", text) else find_moment(text)


Offset = Annotated[float | None, BeforeValidator(_offset)]
Moment = Annotated[datetime | None, BeforeValidator(_moment)]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)


class Piece(Shape):
    """A word, a sentence or a turn."""

    text: str | None = any_of(
        "text", "Text", "punctuated_word", "word", "sentence", "transcript", "content", "Content", "raw_text"
    )
    speaker: str | None = any_of(
        "speaker_name", "speakerName", "speaker.display_name", "speaker.name", "speaker", "speaker_label"
    )
    speaker_id: str | None = None
    start: Offset = any_of(
        "start",
        "Start",
        "start_time",
        "startTime",
        "timestamp",
        "start_timestamp.relative",
        "BeginOffsetMillis",
    )

    def cue(self, *, per_second: int = 1, speaker: str | None = None) -> Cue:
        start = None if self.start is None else round(self.start / per_second, 3)
        return Cue(speaker or numbered(self.speaker or self.speaker_id), self.text or "", start)
