"""What an admin does to sources."""

import re

from django.db import transaction
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.errors import Conflict, Invalid
from core.models import Job, Role, User
from core.values import phrase
from extraction.models import Recording, Source
from extraction.sources import polling
from extraction.sources.folder import Folder

LONGEST_HISTORY_DAYS = 180

_FOLDER_NAME = re.compile(r"\w([\w @.+-]*\w)?")


@transaction.atomic
def add_folder(*, folder: str, host: str, host_name: str, time_zone: str, actor: User) -> Source:
    require(actor, Role.ADMIN)
    if not _FOLDER_NAME.fullmatch(folder):
        raise Invalid(phrase("Give the folder a plain name, such as maya, with no slash in it."))
    if Source.objects.filter(folder__iexact=folder).exists():
        raise Conflict(phrase("That folder is watched already."))
    source = Source.objects.create(
        kind=Source.Kind.FOLDER,
        folder=folder,
        host=host.lower(),
        host_name=host_name,
        time_zone=time_zone,
        live_from=timezone.now() - polling.JUST_ENDED,
    )
    try:
        Folder(source).path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Invalid(phrase("The folder cannot be made: %(reason)s.", reason=error.strerror)) from None
    summary = phrase("Began watching the folder %(name)s", name=folder)
    audit.record("source.added", summary, actor=actor, subject=source)
    jobs.enqueue(polling.POLL, source.pk)
    return source


@transaction.atomic
def remove_folder(source: Source, *, actor: User) -> None:
    """Its files and its calls stay."""
    require(actor, Role.ADMIN)
    summary = phrase("Stopped watching the folder %(name)s", name=source.folder)
    audit.record("source.removed", summary, actor=actor, subject=source)
    jobs.cancel(polling.POLL, source.pk)
    for pk in source.recordings.exclude(remote_id="").values_list("pk", flat=True):
        jobs.cancel(polling.FETCH, pk)
    source.delete()


def poll_now(source: Source, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    jobs.enqueue(polling.POLL, source.pk)


@transaction.atomic
def import_history(source: Source, days: int, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    jobs.enqueue(polling.HISTORY, f"{source.pk}:{days}", priority=Job.Priority.BACKLOG)
    summary = phrase("Asked %(source)s for the calls of the last %(days)s days", source=source, days=days)
    audit.record("source.history_asked", summary, actor=actor, subject=source)


@transaction.atomic
def retry_failed(source: Source, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    failed = list(source.recordings.filter(state=Recording.State.FAILED).select_for_update())
    for recording in failed:
        recording.state, recording.error = Recording.State.DUE, None
        recording.save()
        polling.ask_for(recording)
    if failed:
        summary = phrase("Asked %(source)s again for what had failed", source=source)
        audit.record("source.retried", summary, actor=actor, subject=source)


@transaction.atomic
def dismiss(recording: Recording, *, actor: User) -> None:
    """Stop reporting a failure. A file that is saved again is still read again."""
    require(actor, Role.ADMIN)
    failed = Recording.objects.filter(pk=recording.pk, state=Recording.State.FAILED)
    if failed.update(state=Recording.State.LEFT, remote_id="", error=None):
        jobs.cancel(polling.FETCH, recording.pk)
        summary = phrase("Dismissed a failed recording of %(source)s", source=recording.source)
        audit.record("source.dismissed", summary, actor=actor, subject=recording)
