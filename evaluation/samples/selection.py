"""Some samples, as examples that can be scored."""

from collections.abc import Iterator
from itertools import groupby

from django.db.models import QuerySet

from evaluation.measures.examples import Example, Item
from evaluation.models import Sample
from evaluation.samples.collecting import item_of
from review.models import CandidateAction

State = CandidateAction.State


def by_call(samples: QuerySet[Sample]) -> Iterator[tuple[Sample, list[Example]]]:
    """Each call's examples, after one of its samples.

    The call's other actions have no answer among these samples, so a pipeline is not judged on them.
    """
    rows = Sample.objects.in_full().filter(pk__in=samples.values("pk")).order_by("scope", "revision", "pk")
    for _, group in groupby(rows.iterator(100), lambda sample: (sample.scope, sample.revision_id)):
        chosen = list(group)
        others = _other_actions(chosen)
        yield chosen[0], [_example(sample, others) for sample in chosen]


def _example(sample: Sample, others: list[Item]) -> Example:
    example = sample.example()
    if sample.outcome == Sample.Outcome.MOOT and example.proposal:
        return example.model_copy(update={"expected": [], "unjudged": [example.proposal, *others]})
    return example.model_copy(update={"unjudged": [*example.unjudged, *others]})


def _other_actions(chosen: list[Sample]) -> list[Item]:
    if chosen[0].revision_id is None:
        return []
    others = (
        CandidateAction.objects.filter(scope=chosen[0].scope, assessment__revision=chosen[0].revision_id)
        .exclude(pk__in=[sample.action_id for sample in chosen])
        .exclude(state__in=[State.SUPERSEDED, State.REFUSED])
        .select_related("assessment__content")
        .order_by("pk")
    )
    return [item for action in others if (item := item_of(action.current, action.action_type)).writes]
