"""Asking the model about a stored call, once."""

import json

from core import jobs
from core.models import Erasable
from extraction.models import Answer, Revision, Run, RunText, Transcript
from extraction.pipeline import Extraction, Pipeline
from extraction.providers import Completion, ModelHalted, ModelRejected, ModelUnavailable


def run(transcript: Transcript, revision: Revision, pipeline: Pipeline, lease: jobs.Lease) -> Run:
    """This revision's good run under this pipeline, if there is one, or else a new run."""
    earlier = revision.runs.filter(pipeline_version=pipeline.version, status="ok").first()
    if earlier:
        return earlier
    answers = revision.answers.filter(pipeline_version=pipeline.version).order_by("pk")

    def keep(completion: Completion) -> None:
        with lease.atomic():
            keep_answer(revision, pipeline.version, completion)

    try:
        answered = [Completion.model_validate(json.loads(answer.completion)) for answer in answers]
        extraction = pipeline.extract(transcript.call(), answered, keep)
    except ModelUnavailable as error:
        raise jobs.Retry(error.reason, error.retry_after) from error
    except ModelHalted as error:
        raise jobs.Halt(error.reason) from error
    except ModelRejected as error:
        raise jobs.GiveUp(error.reason) from error

    with lease.atomic():
        revision.answers.all().delete()
        if extraction.error:  # With the run, so that a crash here cannot lead to asking again.
            Transcript.objects.filter(pk=transcript.pk, revision=revision).update(
                status=Transcript.Status.FAILED, error=extraction.error.model_dump()
            )
        return _record(transcript, revision, pipeline, extraction)


def keep_answer(revision: Revision, pipeline_version: str, completion: Completion) -> None:
    Answer.objects.create(
        revision=revision, pipeline_version=pipeline_version, completion=json.dumps(completion.model_dump())
    )


def _record(transcript: Transcript, revision: Revision, pipeline: Pipeline, extraction: Extraction) -> Run:
    text = RunText(
        responses=extraction.responses,
        error=extraction.error,
        actions_json=json.dumps(extraction.actions),
        labels={speaker.name: speaker.label for speaker in transcript.speakers},
    )
    return revision.runs.create(
        pipeline_version=pipeline.version,
        model=pipeline.model,
        prompt=pipeline.prompt,
        content=Erasable.objects.keep(transcript.scope, text.model_dump()),
        **extraction.model_dump(include={"status", "input_tokens", "output_tokens", "latency_ms", "cost"}),
    )
