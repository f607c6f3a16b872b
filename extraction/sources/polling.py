"""Listing what a source has. The cursor moves only after a whole listing, so an outage loses nothing."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice

from django.conf import settings
from django.utils import timezone

from core import jobs
from core.models import Job
from core.values import Phrase
from crm_sync.errors import NotTaken, RemoteError, SignedOut
from extraction.models import Recording, Source
from extraction.sources import connections
from extraction.sources.base import Listed

POLL = "poll_source"
HISTORY = "list_earlier_calls"
FETCH = "fetch_recording"

JUST_ENDED = timedelta(hours=3)
"""A call that began this long before its source was connected is still news."""
OVERLAP = timedelta(days=3)
"""Services list a call by its start, but only once they have processed it."""
WINDOW = timedelta(days=27)
"""Zoom cuts a longer range than a month short, and says nothing."""
FOLDER_SECONDS = 30
ROWS_AT_ONCE = 200


def interval(source: Source | None = None) -> timedelta:
    """Between two polls of a source. Without one, the shortest."""
    seconds = settings.SOURCES.source_poll_seconds
    return timedelta(seconds=seconds if source and not source.is_folder else min(seconds, FOLDER_SECONDS))


def ask_for_due() -> None:
    now = timezone.now()
    for kind in settings.SOURCES.services:
        Source.objects.get_or_create(kind=kind, folder="", defaults={"live_from": now - JUST_ENDED})
    for source in connections.active():
        if source.polled_at is None or now - source.polled_at > interval(source) - interval() / 2:
            jobs.enqueue(POLL, source.pk)


def poll(lease: jobs.Lease) -> None:
    source = connections.active().filter(pk=lease.subject).first()
    if source is None:
        return
    now = timezone.now()
    try:
        if source.is_folder:
            _note(source, connections.to(source).recordings(source.live_from, now), lease)
        else:
            start = max(source.live_from, (source.cursor or source.live_from) - OVERLAP)
            _note(source, _listed(source, start, now), lease)
    except RemoteError as error:
        note_failure(lease.subject, error.reason)
    else:
        Source.objects.filter(pk=source.pk).update(cursor=now, polled_at=now, error=None)


def note_failure(subject: str, reason: Phrase) -> None:
    """The next poll is the retry."""
    Source.objects.filter(pk=subject).update(polled_at=timezone.now(), error=reason.model_dump())


def list_history(lease: jobs.Lease) -> None:
    pk, days = lease.subject.split(":")
    source = connections.active().filter(pk=pk).first()
    if source is None:
        return
    start = timezone.now() - timedelta(days=int(days))
    try:
        _note(source, _listed(source, start, source.live_from), lease, is_history=True)
    except SignedOut as error:
        raise jobs.GiveUp(error.reason) from None
    except RemoteError as error:
        raise jobs.Retry(error.reason, error.after if isinstance(error, NotTaken) else None) from None


def ask_for(recording: Recording, *, delay: float = 0) -> None:
    priority = Job.Priority.BACKLOG if recording.backlog else Job.Priority.LIVE
    jobs.enqueue(FETCH, recording.pk, delay=delay, priority=priority)


def _listed(source: Source, start: datetime, end: datetime) -> Iterator[Listed]:
    connection, since = connections.to(source), start
    while since < end:
        until = min(since + WINDOW, end)
        yield from (each for each in connection.recordings(since, until) if start <= each.started_at <= end)
        since = until


def _note(source: Source, listing: Iterable[Listed], lease: jobs.Lease, *, is_history: bool = False) -> None:
    delay = settings.SOURCES.watch_settle_seconds if source.is_folder else 0
    may_be_old = is_history or source.cursor is None
    rest = iter(listing)
    while listed := {sha256(each.id.encode()).hexdigest(): each for each in islice(rest, ROWS_AT_ONCE)}:
        known = dict(source.recordings.filter(key__in=listed).values_list("key", "version"))
        news = {key: each for key, each in listed.items() if known.get(key) != each.version}
        if not news:
            continue
        with lease.atomic():
            for key, each in news.items():
                due = {"remote_id": each.id, "version": each.version, "state": Recording.State.DUE}
                first = {
                    "started_at": each.started_at,
                    "backlog": may_be_old and each.started_at < source.live_from,
                }
                recording, _ = source.recordings.update_or_create(
                    key=key, defaults=due | {"error": None}, create_defaults=due | first
                )
                ask_for(recording, delay=delay)
