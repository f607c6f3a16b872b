"""The two jobs. Every step is committed before the next begins, so either can stop anywhere and run again."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.conf import settings

from core import jobs
from core.values import Phrase, phrase
from extraction.batching import sending, waiting
from extraction.models import BatchedCall, BatchGroup, ExtractionOptions
from extraction.providers import ModelHalted, ModelRejected, ModelUnavailable

if TYPE_CHECKING:
    from extraction.providers.batch import Batch, Batches, Result

POLL_SECONDS = 60
MOST_TRIES = 3


def client() -> "Batches":
    """Raises `ModelRejected` unless the model is OpenAI's. Its SDK is large, so it is imported late."""
    from extraction.providers.batch import Batches

    return Batches(settings.MODEL)


def pack(lease: jobs.Lease) -> None:
    try:
        with _as_job_endings():
            sending.pack(client(), lease)
    except ModelRejected as error:
        _fail_all(None, error.reason, lease)


def run(lease: jobs.Lease) -> None:
    group = BatchGroup.objects.filter(pk=lease.subject).first()
    if group is None:
        return
    try:
        with _as_job_endings():
            more_can_go = _advance(group, client(), lease)
    except ModelRejected as error:
        _fail_all(group, error.reason, lease)
        more_can_go = True
    with lease.atomic():
        group.delete()
        if more_can_go:
            waiting.pack_now()


def _advance(group: BatchGroup, batches: "Batches", lease: jobs.Lease) -> bool:
    """Take the group to its end. False if the account is full, so that others must finish first."""
    batch = batches.poll(group.remote_id) if group.remote_id else sending.send(group, batches, lease)
    if batch is None:
        return True
    if not batch.is_finished:
        raise jobs.Postpone(POLL_SECONDS)
    is_crowded_out = _is_crowded_out(group, batch)
    if not is_crowded_out:
        _collect(group, batch, batches, lease)
    batches.discard(batch)
    return not (is_crowded_out and BatchGroup.objects.exclude(pk=group.pk).exists())


def _is_crowded_out(group: BatchGroup, batch: "Batch") -> bool:
    """Turned away because of our own earlier groups, which is no fault of these calls."""
    return batch.error_code == "token_limit_exceeded" and BatchGroup.objects.filter(pk__lt=group.pk).exists()


def _collect(group: BatchGroup, batch: "Batch", batches: "Batches", lease: jobs.Lease) -> None:
    items = list(group.calls.select_related("revision"))
    results = batches.results(batch, [each for item in items for each in sending.unanswered(item)])
    version = ExtractionOptions.load().pipeline().version
    for item in items:
        with lease.atomic():
            _settle(item, results, version)


def _settle(item: BatchedCall, results: Mapping[str, "Result"], version: str) -> None:
    transcript = waiting.lock(item)
    if transcript is None:
        return
    errors = []
    for custom_id, part in sending.unanswered(item).items():
        result = results[custom_id]
        if result.completion:
            item.answers[part] = json.dumps(result.completion.model_dump())
        elif result.error:
            errors.append(result.error)

    if rejected := next((error for error in errors if isinstance(error, ModelRejected)), None):
        waiting.release(item, transcript, rejected.reason)
        return
    if halted := next((error for error in errors if isinstance(error, ModelHalted)), None):
        jobs.hold(waiting.PACK, halted.reason, actor=None)
    elif errors:
        item.failures += 1

    if item.failures >= MOST_TRIES:
        reason = phrase("No answer came in %(tries)s batches. %(last)s", tries=MOST_TRIES, last=errors[0])
        waiting.release(item, transcript, reason)
    elif errors or item.pipeline_version != version:  # Another version's answers are of no use to this one.
        item.group = None
        item.save()
    else:
        waiting.release(item, transcript)


def _fail_all(group: BatchGroup | None, reason: Phrase, lease: jobs.Lease) -> None:
    while item := BatchedCall.objects.filter(group=group).first():
        with lease.atomic():
            waiting.fail(item, reason)


@contextmanager
def _as_job_endings() -> Iterator[None]:
    try:
        yield
    except ModelUnavailable as error:
        raise jobs.Retry(error.reason, error.retry_after) from error
    except ModelHalted as error:
        raise jobs.Halt(error.reason) from error
