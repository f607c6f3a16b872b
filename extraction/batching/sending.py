"""Packing waiting calls into groups, and sending a group once."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db.models import F, QuerySet
from django.utils import timezone

from core import jobs
from extraction.batching.waiting import RUN
from extraction.models import BatchedCall, BatchGroup, ExtractionOptions
from extraction.pipeline import Pipeline
from extraction.providers import Request

if TYPE_CHECKING:
    from extraction.providers.batch import Batch, Batches

MOST_OPEN_GROUPS = 4
MOST_CALLS = 500


def pack(batches: "Batches", lease: jobs.Lease) -> None:
    """Fill the free places. Each group that closes asks for this again."""
    pipeline = ExtractionOptions.load().pipeline()
    waiting = BatchedCall.objects.filter(group=None)
    waiting.exclude(revision=F("transcript__revision")).delete()
    while BatchGroup.objects.count() < MOST_OPEN_GROUPS:
        requests = (_requests(item, pipeline) for item in _in_full(waiting))
        ids = next(batches.groups(requests), None)
        if not ids:
            return
        with lease.atomic():
            group = BatchGroup.objects.create()
            waiting.filter(pk__in={int(each.partition("-")[0]) for each in ids}).update(group=group)
            jobs.enqueue(RUN, group.pk)


def send(group: BatchGroup, batches: "Batches", lease: jobs.Lease) -> "Batch | None":
    """The group's batch, or None if none of its calls is left to send."""
    batch = batches.find(group.tag.hex, group.tried_at) if group.tried_at else None
    if batch is None:
        pipeline = ExtractionOptions.load().pipeline()
        requests: dict[str, Request] = {}
        group.calls.exclude(revision=F("transcript__revision")).delete()
        asked = [(item.pk, _requests(item, pipeline), item.answers) for item in _in_full(group.calls.all())]
        with lease.atomic():
            for pk, parts, answers in asked:  # One that was erased a moment ago has no row to update.
                if group.calls.filter(pk=pk).update(pipeline_version=pipeline.version, answers=answers):
                    requests |= parts
            group.tried_at = group.tried_at or timezone.now()
            group.save()
        if not requests:
            return None
        batch = batches.submit(group.tag.hex, requests)
    with lease.atomic():
        group.remote_id = batch.id
        group.save()
    return batch


def unanswered(item: BatchedCall) -> dict[str, int]:
    """The parts that have no answer yet, by the id under which each is asked."""
    return {f"{item.pk}-{part}": part for part, answer in enumerate(item.answers) if answer is None}


def _requests(item: BatchedCall, pipeline: Pipeline) -> dict[str, Request]:
    parts = pipeline.requests(item.transcript.call())
    if (item.pipeline_version, len(item.answers)) != (pipeline.version, len(parts)):
        item.answers = [None] * len(parts)
    return {custom_id: parts[part] for custom_id, part in unanswered(item).items()}


def _in_full(items: QuerySet[BatchedCall]) -> Iterator[BatchedCall]:
    """One call's words at a time, and none that has been erased in the meantime."""
    for pk in list(items.order_by("pk").values_list("pk", flat=True)[:MOST_CALLS]):
        yield from items.filter(pk=pk).select_related("transcript__revision__text", "transcript__deal__stage")
