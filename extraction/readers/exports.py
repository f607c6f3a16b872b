"""JSON: a call in Countersign's own form, or what a meeting tool or speech-to-text service exports."""

import json
import re
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from core.values import phrase
from extraction.call import Call
from extraction.readers import meeting_tools, speech_to_text
from extraction.readers.draft import Draft
from extraction.readers.limits import MAX_CALLS, Unreadable, check_call_count

_JSON = re.compile(r'\s*(?://.*\s*|```\w*\s*)?(?:\{\s*["}]|\[\s*[\[{"\]])')
_SPACE = re.compile(r"\s*")
_WRAPPERS = ("call", "data", "result", "transcript", "transcripts", "items", "calls")
_MAX_WRAPPERS = 5

# A layout is known by a key that holds its turns. Where two keys occur together, the first decides.
_READERS: dict[str, Callable[[dict[str, Any]], list[Draft]]] = {
    "callTranscripts": meeting_tools.gong,
    "callData": meeting_tools.gong_webhook,
    "sentences": meeting_tools.fireflies,
    "monologues": speech_to_text.rev,
    "Transcript": speech_to_text.aws_call_analytics,
    "Transcription": speech_to_text.tingwu,
    "segments": speech_to_text.whisper,
    "audio_url": speech_to_text.assemblyai,
    "audio_duration": speech_to_text.assemblyai,
    "utterances": speech_to_text.assemblyai,
    "jobName": speech_to_text.aws_transcribe,
}


def is_json(text: str) -> bool:
    return _JSON.match(text) is not None


def read(text: str) -> list[Call | Draft]:
    try:
        found = [each for document in _documents(text) for each in _calls(document)]
    except ValidationError as error:
        place = ".".join(str(part) for part in error.errors()[0]["loc"])
        raise Unreadable(
            phrase("The JSON has a missing or invalid value at “%(place)s”.", place=place)
        ) from None
    if not found:
        raise Unreadable(phrase("The file is JSON, but holds no transcript in a known layout."))
    check_call_count(len(found))
    # A page may list a call that nobody spoke in. It must not keep the others out.
    return [each for each in found if isinstance(each, Call) or each.cues] or found[:1]


def _documents(text: str) -> list[object]:
    """One JSON value, or several in a row, as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    documents: list[object] = []
    position = 0
    try:
        while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
            document, position = decoder.raw_decode(text, gap.end())
            documents.append(document)
            check_call_count(len(documents) if _is_call(document) else len(documents) // 50)
    except RecursionError:
        raise Unreadable(phrase("The JSON is nested too deeply to be a transcript.")) from None
    except ValueError as error:
        line = getattr(error, "lineno", 1)
        raise Unreadable(phrase("The JSON is broken or cut short at line %(line)s.", line=line)) from None
    return [documents] if len(documents) > 1 else documents


def _is_call(document: object) -> bool:
    return isinstance(document, dict) and ("turns" in document or "call" in document)


def _calls(document: object, depth: int = 0) -> list[Call | Draft]:
    if depth > _MAX_WRAPPERS:
        return []
    if isinstance(document, list):
        if meeting_tools.are_turns(document):
            return [meeting_tools.listed({"transcript": document})]
        found: list[Call | Draft] = []
        for item in document[: MAX_CALLS + 1]:
            found += _calls(item, depth + 1)
        if found:
            check_call_count(len(document))
        return found
    if not isinstance(document, dict):
        return []
    if "turns" in document:
        return [Call.model_validate(document)]
    if drafts := _exported(document):
        return [*drafts]
    return next((found for key in _WRAPPERS if (found := _calls(document.get(key), depth + 1))), [])


def _exported(document: dict[str, Any]) -> list[Draft]:
    if isinstance(results := document.get("results"), dict):
        if "channels" in results or "utterances" in results:
            return speech_to_text.deepgram(document)
        if "items" in results:
            return speech_to_text.aws_transcribe(document)
    if key := next((key for key in _READERS if key in document), None):
        return _READERS[key](document)
    if "transcript" in document and meeting_tools.are_turns(
        document["transcript"] or [{"text": "", "start": 0}]
    ):
        return [meeting_tools.listed(document)]
    if meeting_tools.are_turns([document]) and "words" in document:
        return [meeting_tools.listed({"transcript": [document]})]
    return []
