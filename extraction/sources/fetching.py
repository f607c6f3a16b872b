"""From one listed recording to a stored call. However that fails, the row says so and can be tried again."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from rapidfuzz import fuzz

from core import jobs
from core.errors import Conflict
from core.values import Explained, Phrase, phrase
from crm_sync.errors import NotTaken, RemoteError, SignedOut
from extraction import intake
from extraction.call import Call
from extraction.models import IntakeOptions, Recording, Transcript
from extraction.sources import connections, polling
from extraction.sources.base import Gone, Meeting, NotReady

State = Recording.State

AWAITED_FOR = timedelta(days=7)
STALE = timedelta(days=14)
"""A call that is this old when it is first seen is backlog, however it came."""
SAME_START = timedelta(minutes=5)
OPENING = 1000
SAME_OPENING = 90


def fetch(lease: jobs.Lease) -> None:
    unsettled = Recording.objects.filter(pk=lease.subject, state__in=[State.DUE, State.AWAITED])
    recording = unsettled.select_related("source").first()
    if recording is None:
        return
    if not connections.active().filter(pk=recording.source_id).exists():
        raise jobs.Postpone(timedelta(hours=1).total_seconds())  # Its credentials may come back.
    row = unsettled.filter(version=recording.version)  # A poll may find a newer one meanwhile.
    try:
        meeting = connections.to(recording.source).fetch(recording.remote_id, recording.version)
    except NotReady:
        _await(recording, row)
    except Gone:
        row.delete()
    except RemoteError as error:
        row.update(error=error.reason.model_dump())
        raise _later(error, recording) from None
    except Explained as error:
        raise jobs.GiveUp(error.reason) from None
    else:
        _add(meeting, recording, row)


def give_up(subject: str, reason: Phrase) -> None:
    unsettled = Recording.objects.filter(pk=subject, state__in=[State.DUE, State.AWAITED])
    unsettled.update(state=State.FAILED, error=reason.model_dump())


def _await(recording: Recording, row: QuerySet[Recording]) -> None:
    """Look again at growing intervals. A poll that sees the transcript cuts the wait short."""
    waited = timezone.now() - recording.found_at
    if waited > AWAITED_FOR:
        row.update(state=State.LEFT, remote_id="", error=phrase("It never got a transcript.").model_dump())
        return
    row.update(state=State.AWAITED, error=None)
    raise jobs.Postpone(max(polling.interval(recording.source), waited / 4).total_seconds())


def _later(error: RemoteError, recording: Recording) -> Exception:
    """What is wrong with the whole service uses up none of this recording's attempts."""
    if isinstance(error, SignedOut):
        return jobs.Postpone(polling.interval(recording.source).total_seconds())
    if isinstance(error, NotTaken) and error.after:
        return jobs.Postpone(error.after)
    return jobs.Retry(error.reason)


def _add(meeting: Meeting, recording: Recording, row: QuerySet[Recording]) -> None:
    wanted = IntakeOptions.load().only_hosts
    if wanted and not recording.source.is_folder and meeting.host.lower() not in wanted:
        row.update(state=State.LEFT, remote_id="", error=phrase("Its host is not on the list.").model_dump())
        return
    transcript, refusal = None, None
    for call in meeting.calls:
        try:
            transcript = _submit(call, meeting, recording)
        except Conflict:  # It was erased, and must not come back by itself.
            continue
        except Explained as error:
            refusal = error.reason
    if refusal:
        raise jobs.GiveUp(refusal)
    row.update(
        state=State.ADDED if transcript else State.LEFT, remote_id="", error=None, transcript=transcript
    )


def _submit(call: Call, meeting: Meeting, recording: Recording) -> Transcript:
    earlier = recording.transcript
    if call.id is None and earlier and len(meeting.calls) == 1 and _is_edit_of(earlier, call):
        call = call.model_copy(update={"id": earlier.key})
    is_stale = call.started_at is not None and recording.found_at - call.started_at > STALE
    return intake.submit(
        call,
        actor=None,
        backlog=recording.backlog or is_stale,
        host=meeting.host,
        skip_because=_brought_already(call, meeting.host, recording),
    ).transcript


def _is_edit_of(earlier: Transcript, call: Call) -> bool:
    """A file that was corrected or completed, and not a new call saved under the same name."""
    if not earlier.revision or (earlier.started_at and earlier.started_at != call.started_at):
        return False
    before = " ".join(turn["text"] for turn in earlier.revision.original.data or [])[:OPENING]
    now = " ".join(turn.text for turn in call.turns)[: len(before)]
    return bool(before) and fuzz.ratio(before, now) >= SAME_OPENING


def _brought_already(call: Call, host: str, recording: Recording) -> Phrase | None:
    """Gong and Fireflies sit in on Zoom's meetings, and would each bring every promise again."""
    if not (host and call.started_at) or recording.source.is_folder:
        return None
    near = (call.started_at - SAME_START, call.started_at + SAME_START)
    calls = Transcript.objects.filter(host=host.lower(), started_at__range=near)
    others = Recording.objects.filter(transcript__in=calls.exclude(status=Transcript.Status.SKIPPED))
    other = others.exclude(source=recording.source).select_related("source").first()
    return phrase("%(source)s has brought the same meeting.", source=other.source) if other else None
