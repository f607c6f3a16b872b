"""How a call begins to wait for a batch, and how it stops."""

import json

from django.db import transaction

from core import jobs
from core.models import User
from core.values import Phrase
from extraction import intake, runs
from extraction.call import Call
from extraction.models import BatchedCall, Transcript
from extraction.providers import Completion

PACK = "pack_batches"
RUN = "run_batch"

# Long enough for an import that is under way to fill a group.
GATHER_SECONDS = 60


@transaction.atomic
def submit(call: Call, *, actor: User | None, host: str = "") -> intake.Receipt:
    """Like `intake.submit`. In one transaction, so that no worker ever sees the call's ordinary job."""
    receipt = intake.submit(call, actor=actor, backlog=True, host=host)
    if receipt.outcome != "known" and receipt.transcript.status != Transcript.Status.SKIPPED:
        transcript = receipt.transcript
        assert transcript.revision
        jobs.cancel(intake.PROCESS_CALL, transcript.pk)
        BatchedCall.objects.filter(transcript=transcript).delete()
        BatchedCall.objects.create(transcript=transcript, revision=transcript.revision)
        jobs.enqueue(PACK, delay=GATHER_SECONDS)
    return receipt


def pack_now() -> None:
    if BatchedCall.objects.filter(group=None).exists():
        jobs.enqueue(PACK)


def lock(item: BatchedCall) -> Transcript | None:
    """The item's call, unless it has been erased or revised since. Erasure takes the same lock."""
    transcript = Transcript.objects.select_for_update().get(pk=item.transcript_id)
    still_waiting = BatchedCall.objects.filter(pk=item.pk)
    if transcript.revision_id != item.revision_id:
        still_waiting.delete()
    return transcript if still_waiting.exists() else None


def release(item: BatchedCall, transcript: Transcript, failure: Phrase | None = None) -> None:
    """Hand the answers to the ordinary job. A failed call keeps its opening ones for a replay."""
    for answer in item.answers:
        if answer is None:
            break
        runs.keep_answer(item.revision, item.pipeline_version, Completion.model_validate(json.loads(answer)))
    item.delete()
    if failure:
        transcript.status, transcript.error = Transcript.Status.FAILED, failure.model_dump()
        transcript.save()
    else:
        intake.queue(transcript)


def fail(item: BatchedCall, reason: Phrase) -> None:
    if transcript := lock(item):
        release(item, transcript, reason)
