"""What a team's own reviews say about automating an action type."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Max, QuerySet

from evaluation.measures.thresholds import Advice, Evidence, Review, advise
from evaluation.models import Sample
from review.models import Policy, Proposal

MOST_REVIEWS = 20_000
RECENT_PROPOSALS = 2000
FEWEST_TO_CALL_FLAT = 3


@dataclass(frozen=True)
class Record:
    """The latest human decisions on one action type, under one pipeline version."""

    policy: Policy
    pipeline_version: str

    @property
    def samples(self) -> QuerySet[Sample]:
        unbiased = Sample.objects.unbiased(self.policy.action_type, self.pipeline_version)
        return unbiased.exclude(outcome=Sample.Outcome.MOOT).order_by("-pk")

    @cached_property
    def _rows(self) -> list[tuple[int, float | None, bool, str]]:
        return list(self.samples.values_list("pk", "confidence", "is_clean", "outcome")[:MOST_REVIEWS])

    @property
    def decided(self) -> int:
        return len(self._rows)

    @cached_property
    def clean(self) -> list[Review]:
        errors = {str(outcome) for outcome in Sample.ERRORS}
        return [Review(level or 0, outcome in errors) for _, level, clean, outcome in self._rows if clean]

    @cached_property
    def advice(self) -> Advice:
        return advise(self.clean, self.policy.target_error)

    def at(self, threshold: float) -> Evidence:
        return Evidence.at(threshold, self.clean)

    def wrong_at(self, threshold: float) -> QuerySet[Sample]:
        wrong = self.samples.filter(is_clean=True, confidence__gte=threshold, outcome__in=Sample.ERRORS)
        return wrong.filter(pk__gte=self._rows[-1][0]) if self._rows else wrong


def only_confidence(action_type: str, pipeline_version: str) -> float | None:
    """The confidence that the model has given every proposal of this type, if it is always the same."""
    newest = Proposal.objects.aggregate(newest=Max("pk", default=0))["newest"]
    recent = Proposal.objects.filter(
        pk__gt=newest - RECENT_PROPOSALS,
        action__action_type=action_type,
        run__pipeline_version=pipeline_version,
        confidence__isnull=False,
    )
    given = list(recent.values_list("confidence", flat=True))
    return given[0] if len(given) >= FEWEST_TO_CALL_FLAT and len(set(given)) == 1 else None
