"""Whisper, Deepgram, AssemblyAI, AWS Transcribe, Rev and Tingwu."""

from bisect import bisect_right
from typing import Any

from core.values import phrase
from extraction.call import Participant, Side
from extraction.readers.draft import Cue, Cut, Draft, run_on
from extraction.readers.limits import Unreadable
from extraction.readers.shapes import Offset, Piece, Shape, any_of
from extraction.readers.speakers import numbered

Document = dict[str, Any]


def _draft(cues: list[Cue], **details: Any) -> list[Draft]:
    return [Draft(cues, Cut.ANYWHERE, **details)]


def _check_finished(status: str | None) -> None:
    if status and status.casefold() != "completed":
        raise Unreadable(
            phrase("The transcription is not complete: its status is “%(status)s”.", status=status[:40])
        )


class _Whisper(Shape):
    segments: list[Piece]


def whisper(document: Document) -> list[Draft]:
    segments = _Whisper.model_validate(document).segments
    return _draft([each.cue() for each in segments]) if not segments or any(s.text for s in segments) else []


class _Assembly(Shape):
    id: str | None = None
    status: str | None = None
    text: str | None = None
    utterances: list[Piece] | None = None


class _Words(Shape):
    words: list[Piece] | None = None


def assemblyai(document: Document) -> list[Draft]:
    job = _Assembly.model_validate(document)
    _check_finished(job.status)
    pieces = job.utterances or _Words.model_validate(document).words or []
    return _draft([piece.cue(per_second=1000) for piece in pieces] or [Cue(None, job.text or "")], id=job.id)


class _Utterance(Piece):
    channel: int = 0


class _Paragraph(Shape):
    speaker: str | None = None
    sentences: list[Piece]


class _Alternative(Shape):
    transcript: str = ""
    paragraphs: list[_Paragraph] = any_of("paragraphs.paragraphs", default=[])
    words: list[Any] = []


class _Channel(Shape):
    alternatives: list[_Alternative]


class _Deepgram(Shape):
    id: str | None = any_of("metadata.request_id")
    utterances: list[_Utterance] | None = any_of("results.utterances")
    channels: list[_Channel] = any_of("results.channels", default=[])


def deepgram(document: Document) -> list[Draft]:
    job = _Deepgram.model_validate(document)
    if job.utterances:
        heard = [(each.channel, each.cue()) for each in job.utterances]
    else:
        heard = [
            (number, cue)
            for number, channel in enumerate(job.channels)
            for best in channel.alternatives[:1]
            for cue in _deepgram_cues(best)
        ]
    if len({channel for channel, _ in heard}) < 2:
        return _draft([cue for _, cue in heard], id=job.id)
    # Each channel numbers its speakers from 0.
    cues = [cue._replace(speaker=f"Channel {channel} {cue.speaker or ''}") for channel, cue in heard]
    return _draft(sorted(cues, key=lambda cue: cue.start or 0), id=job.id)


def _deepgram_cues(best: _Alternative) -> list[Cue]:
    cues = [each.cue(speaker=numbered(part.speaker)) for part in best.paragraphs for each in part.sentences]
    return cues or [Piece.model_validate(word).cue() for word in best.words] or [Cue(None, best.transcript)]


class _Item(Shape):
    start_time: float | None = None
    type: str = ""
    speaker_label: str | None = None
    channel_label: str | None = None
    content: str = any_of("alternatives.0.content", default="")


class _Stretch(Shape):
    start_time: float
    speaker_label: str


class _Segment(_Stretch):
    items: list[_Stretch] = []


class _AwsChannel(Shape):
    channel_label: str
    items: list[_Item]


class _Aws(Shape):
    status: str | None = None
    items: list[_Item] = any_of("results.items", default=[])
    segments: list[_Segment] = any_of("results.speaker_labels.segments", default=[])
    channels: list[_AwsChannel] = any_of("results.channel_labels.channels", default=[])


def aws_transcribe(document: Document) -> list[Draft]:
    job = _Aws.model_validate(document)
    _check_finished(job.status)
    if job.channels and not job.segments:
        cues = [cue for each in job.channels for cue in _aws_cues(each.items, [], each.channel_label)]
        return _draft(sorted(cues, key=lambda cue: cue.start or 0))
    stretches = [each for segment in job.segments for each in segment.items or [segment]]
    return _draft(_aws_cues(job.items, sorted(stretches, key=lambda each: each.start_time), None))


def _aws_cues(items: list[_Item], stretches: list[_Stretch], channel: str | None) -> list[Cue]:
    """Sentences, so that two channels interleave by sentence and not by word."""
    starts = [stretch.start_time for stretch in stretches]
    sentences: list[tuple[str | None, list[str], float | None]] = []
    finished = True
    for item in items:
        if item.type == "punctuation" and sentences:
            sentences[-1][1][-1] += item.content
            finished = item.content in ".?!。？！"
            continue
        at = bisect_right(starts, item.start_time or 0)
        speaker = item.speaker_label or (
            stretches[at - 1].speaker_label if at else item.channel_label or channel
        )
        if finished or speaker != sentences[-1][0]:
            sentences.append((speaker, [], item.start_time))
        sentences[-1][1].append(item.content)
        finished = False
    return [Cue(speaker, run_on(words), start) for speaker, words, start in sentences]


class _Contribution(Piece):
    speaker: str | None = any_of("ParticipantRole", "ParticipantId")


class _Analytics(Shape):
    status: str | None = any_of("JobStatus")
    turns: list[_Contribution] = any_of("Transcript", default=...)


def aws_call_analytics(document: Document) -> list[Draft]:
    job = _Analytics.model_validate(document)
    _check_finished(job.status)
    sides: dict[str, Side] = {"AGENT": "seller", "CUSTOMER": "buyer"}
    roles = dict.fromkeys(turn.speaker for turn in job.turns if turn.speaker)
    people = [Participant(name=role, side=sides[role]) for role in roles if role in sides]
    return _draft([turn.cue(per_second=1000) for turn in job.turns], people=people)


class _Element(Shape):
    value: str = ""
    ts: Offset = None


class _Monologue(Shape):
    speaker: str | None = any_of("speaker_info.display_name", "speaker_name", "speaker")
    elements: list[_Element]


class _Rev(Shape):
    monologues: list[_Monologue]


def rev(document: Document) -> list[Draft]:
    cues = []
    for each in _Rev.model_validate(document).monologues:
        start = next((element.ts for element in each.elements if element.ts is not None), None)
        cues.append(Cue(numbered(each.speaker), "".join(element.value for element in each.elements), start))
    return _draft(cues)


class _TingwuParagraph(Shape):
    speaker: str | None = any_of("SpeakerId")
    words: list[Piece] = any_of("Words", default=[])


class _Tingwu(Shape):
    id: str | None = any_of("TaskId")
    paragraphs: list[_TingwuParagraph] = any_of("Transcription.Paragraphs", default=...)


def tingwu(document: Document) -> list[Draft]:
    job = _Tingwu.model_validate(document)
    cues = []
    for paragraph in filter(lambda each: each.words, job.paragraphs):
        first = paragraph.words[0].cue(per_second=1000, speaker=numbered(paragraph.speaker))
        cues.append(first._replace(text=run_on(word.text or "" for word in paragraph.words)))
    return _draft(cues, id=job.id)
