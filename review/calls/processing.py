"""The job that takes a call through the model, the checks and the policy."""

import structlog

from core import jobs
from core.values import Phrase
from extraction import runs
from extraction.models import ExtractionOptions, Transcript
from review.calls import proposing

Status = Transcript.Status

log = structlog.get_logger(__name__)


def process(lease: jobs.Lease) -> None:
    """The model's response is committed first, so that a crash after it costs no second request."""
    calls = Transcript.objects.filter(pk=lease.subject)
    if not calls.filter(status__in=[Status.QUEUED, Status.RUNNING]).update(status=Status.RUNNING):
        return
    transcript = calls.select_related("revision__text", "deal__stage").get()
    revision = transcript.revision
    assert revision
    try:
        run = runs.run(transcript, revision, ExtractionOptions.load().pipeline(), lease)
    except (jobs.Retry, jobs.Halt) as failure:
        calls.filter(status=Status.RUNNING).update(status=Status.QUEUED, error=failure.reason.model_dump())
        raise
    log.info("call.read", scope=transcript.scope, run=run.pk, status=run.status, latency_ms=run.latency_ms)
    if run.status != "ok":
        return

    with lease.atomic():
        transcript = calls.select_for_update().get()
        if transcript.revision_id == revision.pk:  # Otherwise a newer one has asked for this job again.
            transcript.revision = revision
            proposing.propose(transcript, run)
            calls.update(status=Status.DONE, error=None)


def give_up(subject: str, reason: Phrase) -> None:
    Transcript.objects.filter(pk=subject).update(status=Status.FAILED, error=reason.model_dump())
