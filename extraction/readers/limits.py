"""What a call must satisfy to be stored, whether it came as a file or as JSON."""

import re
from typing import TypeVar

from core.values import Explained, Value, phrase
from extraction.call import Call, Turn

MAX_FILE_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 64 * 2**20
MAX_LINES = 300_000
MAX_CALLS = 1_000
MAX_TURNS = 50_000
MAX_CHARACTERS = 2_000_000
MAX_HOURS = 12
MAX_PARTICIPANTS = 500
MAX_STAGES = 200
MAX_NAME = 200
MAX_EMAIL = 254
MAX_NEXT_STEP = 10_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WORD = re.compile(r"\w")

V = TypeVar("V", bound=Value)


class Unreadable(Explained):
    """The input is no transcript, is ambiguous, or is past a limit."""


def admit(call: Call) -> Call:
    """The call, fit to store, or else `Unreadable`. Turn indices and text offsets do not move."""
    _check_size(call)
    _check_duration(call.turns)
    _check_lengths(call)
    return _storable(call).model_copy(
        update={
            "turns": [
                _storable(turn) if _UNSTORABLE.search(f"{turn.speaker}{turn.text}") else turn
                for turn in call.turns
            ],
            "participants": [_storable(person) for person in call.participants],
            "opportunity": call.opportunity and _storable(call.opportunity),
        }
    )


def check_call_count(count: int) -> None:
    if count > MAX_CALLS:
        raise Unreadable(phrase("The file holds more than %(limit)s calls.", limit=f"{MAX_CALLS:,}"))


def _check_size(call: Call) -> None:
    if len(call.turns) > MAX_TURNS:
        raise Unreadable(phrase("The call has more than %(limit)s turns.", limit=f"{MAX_TURNS:,}"))
    if sum(len(turn.text) for turn in call.turns) > MAX_CHARACTERS:
        raise Unreadable(phrase("The call has more than %(limit)s characters.", limit=f"{MAX_CHARACTERS:,}"))
    speakers = {turn.speaker for turn in call.turns if turn.speaker}
    if max(len(speakers), len(call.participants)) > MAX_PARTICIPANTS:
        raise Unreadable(phrase("The call has more than %(limit)s participants.", limit=MAX_PARTICIPANTS))
    if (deal := call.opportunity) and max(len(deal.stages), len(deal.closing_stages)) > MAX_STAGES:
        raise Unreadable(phrase("The opportunity has more than %(limit)s stages.", limit=MAX_STAGES))
    if not any(_WORD.search(turn.text) for turn in call.turns):
        raise Unreadable(phrase("The transcript is empty: nobody says anything in it."))


def _check_duration(turns: list[Turn]) -> None:
    starts = [turn.start for turn in turns if turn.start is not None] or [0]
    # Some tools stamp turns with the time of day, so the span counts, not the last stamp alone.
    if max(starts) - min(starts) > MAX_HOURS * 3600 or max(map(abs, starts)) > 24 * 3600:
        raise Unreadable(
            phrase(
                "The call runs for more than %(limit)s hours, or its times are not seconds from its start.",
                limit=MAX_HOURS,
            )
        )


def _check_lengths(call: Call) -> None:
    fields = [("id", call.id, MAX_NAME), ("title", call.title, MAX_NAME)]
    fields += [("speaker", speaker, MAX_NAME) for speaker in {turn.speaker for turn in call.turns}]
    for person in call.participants:
        fields += [
            ("participants.name", person.name, MAX_NAME),
            ("participants.email", person.email, MAX_EMAIL),
        ]
    if deal := call.opportunity:
        for name in ("id", "name", "stage", "currency"):
            fields.append((f"opportunity.{name}", getattr(deal, name), MAX_NAME))
        fields += [("opportunity.stages", stage, MAX_NAME) for stage in deal.stages + deal.closing_stages]
        fields.append(("opportunity.next_step", deal.next_step, MAX_NEXT_STEP))
    for field, value, limit in fields:
        if value and len(value) > limit:
            raise Unreadable(
                phrase("“%(field)s” is longer than %(limit)s characters.", field=field, limit=limit)
            )


def _storable(value: V) -> V:
    """Databases refuse NULs and lone surrogates. Each becomes one U+FFFD, so offsets hold."""
    changes: dict[str, object] = {}
    for name, field in vars(value).items():
        if isinstance(field, str) and _UNSTORABLE.search(field):
            changes[name] = _UNSTORABLE.sub("\ufffd", field)
        elif isinstance(field, list) and field and isinstance(field[0], str):
            changes[name] = [_UNSTORABLE.sub("\ufffd", item) for item in field]
    return value.model_copy(update=changes) if changes else value
