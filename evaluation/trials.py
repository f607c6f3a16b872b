"""Running a pipeline over a frozen set, a call at a time, so that it can stop and go on."""

import json
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.errors import Invalid
from core.hooks import Hook
from core.models import Erasable, Job, Role, User
from core.values import Phrase, phrase
from evaluation import past, sets
from evaluation.measures.examples import Example
from evaluation.measures.readings import Effort, Reading, judged
from evaluation.measures.scoring import score
from evaluation.models import FrozenSet, Result, Trial
from extraction.contract import ACTION_TYPES
from extraction.models import ExtractionOptions
from extraction.pipeline import Pipeline
from extraction.providers import ModelHalted, ModelRejected, ModelUnavailable
from extraction.retrying import extract_with_retries
from review.models import Policy

SCORE_CALL = "score-call"

on_finish: Hook[[Trial]] = Hook()


@dataclass(frozen=True)
class Candidate:
    """A pipeline to try. What is not given is as it is in use."""

    model: str | None = None
    prompt: str | None = None
    guidance: str | None = None

    def pipeline(self) -> Pipeline:
        in_use, chosen = ExtractionOptions.load().pipeline(), settings.MODEL
        if self.model and self.model != chosen.model:
            provider, _, name = self.model.partition(":")
            if self.model != "offline" and not (provider == chosen.provider != "offline" and name):
                raise Invalid(
                    phrase(
                        "Call text goes only to the provider that COUNTERSIGN_MODEL names, now %(model)s. "
                        "Choose one of its models, as PROVIDER:NAME, or offline.",
                        model=chosen.model,
                    )
                )
            unpriced = {"model_input_price": None, "model_output_price": None}
            chosen = chosen.model_copy(update={"model": self.model, **unpriced})
        guidance = in_use.guidance if self.guidance is None else self.guidance
        return Pipeline(chosen, guidance, self.prompt or in_use.prompt)


def policy_now() -> dict[str, object]:
    """Without the confirmed version, which would send all of a candidate's actions to review."""
    return {
        name: Policy.of(name).rule.model_dump(mode="json", exclude={"pipeline_version"})
        for name in ACTION_TYPES
    }


def of_pipeline(frozen: FrozenSet, pipeline: Pipeline) -> QuerySet[Trial]:
    alike = frozen.trials.filter(source=Trial.Source.MODEL, pipeline_version=pipeline.version)
    return alike.filter(policy=policy_now()).order_by("pk")


def begin(frozen: FrozenSet, pipeline: Pipeline, *, actor: User | None) -> Trial:
    """A new trial, or the same one if it was left unfinished."""
    return of_pipeline(frozen, pipeline).filter(finished_at=None).last() or create(
        frozen,
        actor=actor,
        model=pipeline.model,
        prompt=pipeline.prompt,
        guidance=pipeline.guidance,
        pipeline_version=pipeline.version,
    )


@transaction.atomic
def create(frozen: FrozenSet, *, actor: User | None, **what: object) -> Trial:
    if actor:
        require(actor, Role.ADMIN)
    sets.check_living(frozen)
    trial = frozen.trials.create(policy=policy_now(), **what)
    members = frozen.members.order_by("pk").values_list("pk", flat=True)
    Result.objects.bulk_create(Result(trial=trial, member_id=member) for member in members)
    summary = phrase("Began an evaluation of %(count)s calls", count=frozen.size)
    audit.record("trial.begun", summary, actor=actor, subject=trial)
    return trial


def to_do(trial: Trial) -> list[int]:
    """The results that are still missing. Asking for them takes a stopped trial up again."""
    sets.check_living(trial.frozen_set)
    Trial.objects.filter(pk=trial.pk).update(stopped=None)
    return list(trial.results.filter(is_right=None).order_by("pk").values_list("pk", flat=True))


@transaction.atomic
def hand_to_workers(trial: Trial, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    for result in to_do(trial):
        jobs.enqueue(SCORE_CALL, result, priority=Job.Priority.BACKLOG)


@transaction.atomic
def pause(trial: Trial, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    stop(trial, phrase("%(name)s paused this.", name=actor))


def score_call(result_id: int | str) -> None:
    result = Result.objects.select_related("trial", "member__content").get(pk=result_id)
    trial, example = result.trial, result.member.example
    if result.score or trial.stopped or example is None:
        return
    try:
        reading = _read(result, example)
    except (ModelHalted, Invalid) as error:  # Every other call would fail in the same way.
        stop(trial, error.reason)
    else:
        _store(result, example, reading)


def stop(trial: Trial, reason: Phrase) -> None:
    Trial.objects.filter(pk=trial.pk, finished_at=None).update(stopped=reason.model_dump())


def _read(result: Result, example: Example) -> Reading:
    trial = result.trial
    if trial.source == Trial.Source.MODEL:
        reading = _ask(trial, example)
    elif trial.responses_of:
        reading = trial.responses_of.results.get(member=result.member).reading or Reading()
    else:
        reading = past.response_to(result.member)
    actions = judged(example.call, json.loads(reading.entries_json), trial.rules)
    if trial.source == Trial.Source.PAST:
        actions = past.as_assessed(result.member, actions)
    return reading.model_copy(update={"actions": actions})


def _ask(trial: Trial, example: Example) -> Reading:
    pipeline = Candidate(trial.model, trial.prompt, trial.guidance).pipeline()
    if pipeline.version != trial.pipeline_version:
        raise Invalid(phrase("The model's settings or the checks have changed since this began. Start anew."))
    try:
        extraction = extract_with_retries(pipeline, example.call)
    except (ModelUnavailable, ModelRejected) as error:
        return Reading(status="failed", error=error.reason)
    return Reading(
        status=extraction.status,
        error=extraction.error,
        entries_json=json.dumps(extraction.actions),
        effort=Effort.model_validate(extraction, from_attributes=True),
    )


@transaction.atomic
def _store(result: Result, example: Example, reading: Reading) -> None:
    trial, scored = result.trial, score(example, reading)
    frozen = FrozenSet.objects.select_for_update(no_key=True).get(pk=trial.frozen_set_id)
    missing = Result.objects.filter(pk=result.pk, is_right=None, member__content__data__isnull=False)
    if not missing.exists():
        return
    missing.update(
        content=Erasable.objects.keep(result.member.scope, reading.model_dump(mode="json")),
        score=scored.model_dump(mode="json"),
        is_right=scored.has("accuracy"),
        has_wrong_automatic=scored.has("wrong_automatic_rate"),
        has_failed=scored.has("failure_rate"),
    )
    this_trial = Trial.objects.filter(pk=trial.pk)
    this_trial.update(done=F("done") + 1)
    if this_trial.filter(done=frozen.size).update(finished_at=timezone.now()):
        on_finish.run(trial)
