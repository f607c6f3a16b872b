"""What a source must do. Its failures are those of `crm_sync.errors`, and the two below."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from extraction.call import Call, Participant
from extraction.identity.labels import spelling
from extraction.readers.limits import MAX_PARTICIPANTS


@dataclass(frozen=True)
class Listed:
    id: str
    started_at: datetime
    version: str = ""
    """Anything that changes when the transcript does."""


@dataclass(frozen=True)
class Meeting:
    calls: list[Call]
    """One, except from a file that holds several."""
    host: str


class NotReady(Exception):
    """The recording has no transcript yet."""


class Gone(Exception):
    """The recording is no longer as it was listed. If it comes back, it is listed anew."""


class Connection(Protocol):
    def recordings(self, start: datetime, end: datetime) -> Iterable[Listed]:
        """At least those that began in this period, which is no longer than `polling.WINDOW`."""

    def fetch(self, id: str, version: str) -> Meeting: ...


def with_people(call: Call, people: Iterable[Participant]) -> Call:
    """Add the source's list of people to a transcript that has only names. The silent ones count too."""
    listed: dict[str, list[Participant]] = {}
    for person in people:
        listed.setdefault(spelling(person.name) or person.name, []).append(person)
    speakers = [_as_one(each, listed.pop(spelling(each.name), [])) for each in call.participants]
    silent = [_as_one(namesakes[0], namesakes) for namesakes in listed.values()]
    return call.model_copy(update={"participants": [*speakers, *silent][:MAX_PARTICIPANTS]})


def _as_one(speaker: Participant, entries: list[Participant]) -> Participant:
    """Whoever drops out and joins again is listed twice. Namesakes who differ leave the speaker unknown."""
    addresses = {each.email.lower() for each in (speaker, *entries) if each.email}
    sides = {each.side for each in (speaker, *entries) if each.side}
    if len(addresses) > 1 or len(sides) > 1:
        return Participant(name=speaker.name)
    return Participant(name=speaker.name, email=next(iter(addresses), None), side=next(iter(sides), None))
