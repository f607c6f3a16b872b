"""Two trials over the same calls, and every difference between them."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core import audit
from core.access import require
from core.errors import Invalid
from core.models import Role, User
from core.values import phrase
from evaluation import trials
from evaluation.measures.changes import differences
from evaluation.models import Change, FrozenSet, Replay, Result, Trial
from evaluation.trials import Candidate

Source = Trial.Source


@transaction.atomic
def begin(frozen: FrozenSet, candidate: Candidate | None, *, actor: User | None) -> Replay:
    """Without a candidate, the stored responses go through today's checks and policy."""
    if candidate:
        pipeline = candidate.pipeline()
        before = _in_use(frozen, actor)
        after = trials.begin(frozen, pipeline, actor=actor)
        if after == before:
            raise Invalid(
                phrase("That is the pipeline in use. Change the model, the prompt or the guidance.")
            )
    else:
        before = _stored(frozen, actor)
        after = trials.create(
            frozen,
            actor=actor,
            source=Source.STORED,
            responses_of=None if before.source == Source.PAST else before,
            model=before.model,
        )
    return Replay.objects.get_or_create(before=before, after=after)[0]


@trials.on_finish
def compare(trial: Trial) -> None:
    waiting = Replay.objects.filter(Q(before=trial) | Q(after=trial), compared_at=None)
    for replay in waiting.exclude(before__finished_at=None).exclude(after__finished_at=None):
        sides = (
            side.results.select_related("content").order_by("member")
            for side in (replay.before, replay.after)
        )
        for before, after in zip(*(results.iterator(100) for results in sides), strict=True):
            Change.objects.bulk_create(_changes(replay, before, after))
        replay.compared_at = timezone.now()
        replay.save()


@transaction.atomic
def mark(change: Change, verdict: str, *, actor: User) -> None:
    require(actor, Role.MANAGER)
    if verdict not in Change.Mark.values:
        raise Invalid(phrase("Mark it better, worse or no different."))
    Change.objects.filter(pk=change.pk).update(mark=verdict, marked_by=actor)
    audit.record("change.marked", phrase("Marked a change in a replay"), actor=actor, subject=change)


def _in_use(frozen: FrozenSet, actor: User | None) -> Trial:
    if not frozen.name:
        return trials.create(frozen, actor=actor, source=Source.PAST)
    pipeline = Candidate().pipeline()
    return trials.of_pipeline(frozen, pipeline).last() or trials.begin(frozen, pipeline, actor=actor)


def _stored(frozen: FrozenSet, actor: User | None) -> Trial:
    if asked := frozen.trials.filter(source=Source.MODEL).exclude(finished_at=None).order_by("pk").last():
        return asked
    if frozen.members.filter(revision=None).exists():
        raise Invalid(phrase("This set has no stored responses yet. Evaluate it once first."))
    return trials.create(frozen, actor=actor, source=Source.PAST)


def _changes(replay: Replay, before: Result, after: Result) -> list[Change]:
    if not (before.reading and after.reading):
        return []
    return [
        Change(replay=replay, kind=kind, before=before, after=after, before_index=old, after_index=new)
        for kind, old, new in differences(before.reading.actions, after.reading.actions)
    ]
