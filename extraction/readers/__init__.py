"""Turn a transcript file into a call. The layout is recognised from the content, never from the name."""

from datetime import datetime, tzinfo

from core.values import phrase
from extraction.call import Call
from extraction.readers import captions, dialogue, exports, table
from extraction.readers.dates import find_moment, localise
from extraction.readers.draft import Draft
from extraction.readers.files import lines_of, text_of
from extraction.readers.limits import MAX_FILE_BYTES, Unreadable, admit

__all__ = ["MAX_FILE_BYTES", "Unreadable", "admit", "read_transcript", "read_transcripts"]


def read_transcript(data: bytes, *, name: str = "", time_zone: tzinfo | None = None) -> Call:
    """The one call in a file. Raises `Unreadable` if it holds none, or several."""
    calls = read_transcripts(data, name=name, time_zone=time_zone)
    if len(calls) > 1:
        raise Unreadable(phrase("The file holds %(count)s calls, where one was expected.", count=len(calls)))
    return calls[0]


def read_transcripts(data: bytes, *, name: str = "", time_zone: tzinfo | None = None) -> list[Call]:
    """Every call in a file: at least one, or else `Unreadable`.

    `name` serves only to date a call that the content leaves undated. `time_zone` is where the call
    took place: times in UTC are converted to it, and times with no zone are taken to be in it.
    """
    found = _recognise(text_of(data))
    named = find_moment(name) if len(found) == 1 else None
    return [admit(_dated(each, localise(named, time_zone), time_zone)) for each in found]


def _recognise(text: str) -> list[Call | Draft]:
    if exports.is_json(text):
        return exports.read(text)
    lines = lines_of(text)
    if draft := captions.read(lines):
        return [draft]
    if drafts := table.read(lines):
        return [*drafts]
    if draft := dialogue.read(lines):
        return [draft]
    raise Unreadable(
        phrase(
            "No transcript was found in this file. It needs speakers, as in “Ana: Hello”, "
            "timed captions, or a table with speaker and text columns."
        )
    )


def _dated(found: Call | Draft, otherwise: datetime | None, time_zone: tzinfo | None) -> Call:
    call = found.call() if isinstance(found, Draft) else found
    moment = call.started_at
    # In a call's own JSON the offset defines the day, even where it is UTC.
    if isinstance(found, Draft) or (moment and not moment.tzinfo):
        moment = localise(moment, time_zone)
    return call.model_copy(update={"started_at": moment or otherwise})
