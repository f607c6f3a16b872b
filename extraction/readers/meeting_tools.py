"""Gong, Fireflies, Fathom and Recall.ai, and any plain list of turns."""

from datetime import timedelta
from typing import Any

from core.values import phrase
from extraction.call import Participant
from extraction.readers.draft import Cue, Cut, Draft, run_on
from extraction.readers.header import side_of
from extraction.readers.limits import Unreadable
from extraction.readers.shapes import Moment, Piece, Shape, any_of

Document = dict[str, Any]

_SAID = {"text", "sentence", "words", "sentences", "content"}
_WHO_OR_WHEN = {"speaker", "speaker_name", "speakerName", "speaker_id", "speakerId", "participant"}
_WHO_OR_WHEN |= {"start", "start_time", "startTime"}


class _Person(Shape):
    speaker_id: str | None = any_of("speakerId", "id")
    name: str | None = any_of("name", "displayName")
    email: str | None = any_of("email", "emailAddress")
    affiliation: str | None = None
    is_external: bool | None = None

    def participant(self, name: str | None = None) -> Participant:
        role = {True: "external", False: "internal", None: self.affiliation}[self.is_external]
        name = " ".join((name or self.name or self.email or "").split())
        return Participant(name=name, email=self.email, side=side_of(role))


def _participants(people: list[_Person] | None) -> list[Participant]:
    return [person.participant() for person in people or [] if person.name or person.email]


class _Monologue(Shape):
    speaker_id: str | None = any_of("speakerId")
    sentences: list[Piece]


class _GongCall(Shape):
    id: str | None = any_of("callId", "callid", "metaData.id")
    title: str | None = any_of("metaData.title", "title")
    started: Moment = any_of("metaData.started", "started")
    parties: list[_Person] | None = None
    transcript: list[_Monologue] | None = None


class _GongPage(Shape):
    transcripts: list[_GongCall] = any_of("callTranscripts", default=[])
    calls: list[_GongCall] = []
    call: _GongCall | None = any_of("callData")


def gong(document: Document) -> list[Draft]:
    """Gong's transcripts have no names. They come from the calls' details, if the file has those too."""
    page = _GongPage.model_validate(document)
    details = {call.id: call for call in page.calls}
    shared = page.call or _GongCall.model_validate(document)
    if len(page.transcripts) > 1:  # One title and date cannot be every call's.
        details.setdefault(shared.id, shared)
        shared = _GongCall.model_validate({}).model_copy(
            update={"parties": None if shared.id else shared.parties}
        )
    return [_gong_draft(call, details.get(call.id, shared)) for call in page.transcripts] or [Draft([])]


def gong_webhook(document: Document) -> list[Draft]:
    call = _GongPage.model_validate(document).call
    if not call or not call.transcript:
        raise Unreadable(phrase("This is Gong's description of a call, without its transcript."))
    return [_gong_draft(call, call)]


def _gong_draft(call: _GongCall, details: _GongCall) -> Draft:
    parties = call.parties or details.parties or []
    names = {
        party.speaker_id: name
        for party in parties
        if party.speaker_id and (name := party.name or party.email)
    }
    unnamed: dict[str, str] = {}
    cues = []
    for monologue in call.transcript or []:
        if (key := monologue.speaker_id) and key not in names:
            names[key] = unnamed[key] = f"Speaker {len(unnamed) + 1}"
        cues += [each.cue(per_second=1000, speaker=names.get(key or "")) for each in monologue.sentences]
    people = [party.participant(unnamed.get(party.speaker_id or "")) for party in parties]
    title, started = call.title or details.title, call.started or details.started
    return Draft(cues, Cut.ANYWHERE, call.id, title, started, [person for person in people if person.name])


class _Fireflies(Shape):
    id: str | None = None
    title: str | None = None
    date: Moment = any_of("date", "dateString")
    sentences: list[Piece] | None
    attendees: list[_Person] | None = any_of("meeting_attendees")


def fireflies(document: Document) -> list[Draft]:
    meeting = _Fireflies.model_validate(document)
    cues = [sentence.cue() for sentence in meeting.sentences or []]
    return [
        Draft(cues, Cut.ANYWHERE, meeting.id, meeting.title, meeting.date, _participants(meeting.attendees))
    ]


class _Turn(Piece):
    words: list[Any] | None = None
    participant: _Person | None = None
    email: str | None = any_of("speaker.matched_calendar_invitee_email", "participant.email", "email")


class _RecallWord(Piece):
    spoken_at: Moment = any_of("start_timestamp.absolute")


class _Words(Shape):
    words: list[Piece]


class _Meeting(Shape):
    id: str | None = any_of("recording_id", "id")
    title: str | None = any_of("title", "meeting_title")
    started: Moment = any_of("recording_start_time", "started_at", "date")
    invitees: list[_Person] | None = any_of("calendar_invitees")
    transcript: list[_Turn] | None


def are_turns(items: object) -> bool:
    first = items[0] if isinstance(items, list) and items else None
    return isinstance(first, dict) and bool(first.keys() & _SAID) and bool(first.keys() & _WHO_OR_WHEN)


def listed(document: Document) -> Draft:
    """A list of turns under `transcript`: Fathom's API, Fireflies' download, Recall.ai, or a script's own."""
    if document["transcript"] and "sentences" in document["transcript"][0]:
        call = _GongCall.model_validate(document)
        return _gong_draft(call, call)
    meeting = _Meeting.model_validate(document)
    draft = Draft([], Cut.ANYWHERE, meeting.id, meeting.title, meeting.started)
    invitees = {person.email: person for person in meeting.invitees or []}
    speakers: dict[str, Participant] = {}
    for turn in meeting.transcript or []:
        cue = _cue(turn, draft)
        draft.cues.append(cue)
        if cue.speaker and turn.email and cue.speaker not in speakers:
            person = invitees.get(turn.email) or _Person.model_validate({"email": turn.email})
            speakers[cue.speaker] = person.participant(cue.speaker)
    heard = {person.email for person in speakers.values()}
    silent = [person for person in _participants(meeting.invitees) if person.email not in heard]
    draft.people = [*speakers.values(), *silent]
    return draft


def _cue(turn: _Turn, draft: Draft) -> Cue:
    who = turn.participant
    cue = turn.cue(speaker=(who.name or (who.speaker_id and f"Speaker {who.speaker_id}")) if who else None)
    if cue.text or not turn.words:
        return cue
    first = _RecallWord.model_validate(turn.words[0])
    if first.spoken_at and not draft.started_at and abs(first.start or 0) < 86_400:
        draft.started_at = first.spoken_at - timedelta(seconds=int(first.start or 0))
    words = _Words.model_validate({"words": turn.words}).words
    return Cue(cue.speaker, run_on(word.text or "" for word in words), first.start)
