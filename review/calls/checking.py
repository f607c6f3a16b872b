"""The checks, applied to a stored call."""

import json
from dataclasses import dataclass
from typing import Any

from core.text import storable
from extraction.call import Call
from extraction.checks import check_actions
from extraction.models import Run, Transcript
from extraction.verdicts import CheckedAction, Span
from review.kinds.base import ACTION_KINDS
from review.kinds.call import CallActionKind, words_in
from review.models import AssessmentText


@dataclass(frozen=True)
class Checked:
    entry: Any
    kind: CallActionKind[Any]
    result: CheckedAction
    text: AssessmentText


def check_run(transcript: Transcript, call: Call, run: Run) -> list[Checked]:
    """A run's proposals, judged together, and on what is known of the call now."""
    results = check_actions(call, entries_of(transcript, run))
    as_proposed = json.loads(run.text.actions_json)
    return [_resolved(transcript, call, *pair) for pair in zip(as_proposed, results, strict=True)]


def entries_of(transcript: Transcript, run: Run) -> list[Any]:
    """What the model proposed, under the names that the speakers have now."""
    names = {speaker.label: speaker.name for speaker in transcript.speakers}
    renamed = {
        shown: names[label] for shown, label in run.text.labels.items() if names.get(label, shown) != shown
    }
    renamed |= {label: name for label, name in names.items() if label not in run.text.labels.values()}
    return [_with_names(entry, renamed) for entry in json.loads(run.text.actions_json)]


def check_at(transcript: Transcript, call: Call, entry: dict[str, Any], spans: list[Span]) -> Checked:
    """A person's proposal. They pointed at the words, so those are the evidence even if they occur twice."""
    [result] = check_actions(call, [entry])
    findings = [finding for finding in result.findings if finding.code not in {"quote_not_found", "contract"}]
    verdict = "doubtful" if result.verdict == "refused" else result.verdict
    result = result.model_copy(update={"evidence": spans, "findings": findings, "verdict": verdict})
    return _resolved(transcript, call, entry, result)


def kind_named(name: object) -> CallActionKind[Any]:
    kind = ACTION_KINDS.get(str(name))
    return kind if isinstance(kind, CallActionKind) else kind_named("unknown")


def words_at(call: Call, spans: list[Span]) -> list[str]:
    return [call.turns[span.turn].text[span.start : span.end] for span in spans]


def _resolved(transcript: Transcript, call: Call, entry: Any, result: CheckedAction) -> Checked:
    said = entry if isinstance(entry, dict) else {}
    kind = kind_named(said.get("action_type"))
    text = AssessmentText(
        fields=storable(kind.resolve(transcript, said, result)),
        findings=result.findings,
        evidence=result.evidence,
        quotes=words_at(call, result.evidence),
        rationale=storable(words_in(said, "reason")),
        date_readings=result.date_readings,
        opportunity=call.opportunity,
    )
    return Checked(entry, kind, result, text)


def _with_names(entry: Any, renamed: dict[str, str]) -> Any:
    """The model wrote "Speaker 2"; a person has since said who that is."""
    if not renamed or not isinstance(entry, dict):
        return entry
    entry = entry | {
        key: renamed[name] for key in ("owner", "recipient") if (name := words_in(entry, key)) in renamed
    }
    if isinstance(entry.get("evidence"), list):
        entry["evidence"] = [_with_speaker(quote, renamed) for quote in entry["evidence"]]
    return entry


def _with_speaker(quote: Any, renamed: dict[str, str]) -> Any:
    speaker, colon, words = quote.partition(":") if isinstance(quote, str) else ("", "", "")
    return f"{renamed[speaker]}:{words}" if colon and speaker in renamed else quote
