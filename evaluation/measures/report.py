"""Scores added up: overall, by action type and by tag, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, get_args

from pydantic import computed_field

from core.values import Value
from evaluation.measures import binomial
from evaluation.measures.scoring import Count, Measure, Score

MEASURES: tuple[Measure, ...] = get_args(Measure)
LOWER_IS_BETTER = {
    "duplicate_rate",
    "invalid_json_rate",
    "failure_rate",
    "review_rate",
    "wrong_automatic_rate",
}


class Rate(Value):
    count: int = 0
    of: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> float | None:
        return round(self.count / self.of, 4) if self.of else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float] | None:
        """Exact, two-sided, at 95%."""
        if not self.of:
            return None
        low, high = (
            bound(self.count, self.of, 0.025) for bound in (binomial.lower_bound, binomial.upper_bound)
        )
        return round(low, 4), round(high, 4)


Rates = dict[Measure, Rate]


class Report(Value):
    samples: int
    overall: Rates
    by_action_type: dict[str, Rates]
    by_tag: dict[str, Rates]
    latency_p50_ms: int
    latency_p95_ms: int
    input_tokens: int
    output_tokens: int
    cost: Decimal | None

    def headline(self) -> dict[str, float | None]:
        return {
            "samples": self.samples,
            "failed": self.overall["failure_rate"].count,
            **{str(measure): rate.value for measure, rate in self.overall.items()},
            "wrong_automatic": self.overall["wrong_automatic_rate"].count,
        }

    def as_json(self) -> dict[str, Any]:
        return self.headline() | self.model_dump(mode="json")


def report(scores: Sequence[Score]) -> Report:
    by_type: dict[str, list[Count]] = defaultdict(list)
    by_tag: dict[str, list[Count]] = defaultdict(list)
    for score in scores:
        for count in score.counts:
            by_type[count.action_type].append(count)
        for tag in score.tags:
            by_tag[tag] += score.counts
    efforts = [score.effort for score in scores]
    latencies = sorted(effort.latency_ms for effort in efforts) or [0]
    costs = [effort.cost for effort in efforts if effort.cost is not None]
    return Report(
        samples=len(scores),
        overall=_rates(count for score in scores for count in score.counts),
        by_action_type={name: _rates(counts) for name, counts in sorted(by_type.items()) if name},
        by_tag={tag: _rates(counts) for tag, counts in sorted(by_tag.items())},
        latency_p50_ms=latencies[len(latencies) // 2],
        latency_p95_ms=latencies[len(latencies) * 95 // 100],
        input_tokens=sum(effort.input_tokens for effort in efforts),
        output_tokens=sum(effort.output_tokens for effort in efforts),
        cost=sum(costs, Decimal()) if costs else None,
    )


def regressions(
    before: Mapping[str, float | None], now: Mapping[str, float | None], tolerance: float
) -> list[str]:
    """The headline figures that got worse. One more wrong automatic approval is never within tolerance."""
    worse = []
    for name in (*MEASURES, "wrong_automatic"):
        was, value = before.get(name), now[name]
        if was is None or value is None or name == "wrong_automatic_rate":
            continue
        loss = value - was if name in {*LOWER_IS_BETTER, "wrong_automatic"} else was - value
        if round(loss, 4) > (0 if name == "wrong_automatic" else tolerance):
            worse.append(name)
    return worse


def _rates(counts: Iterable[Count]) -> Rates:
    seen = Counter((count.measure, count.hit) for count in counts)
    return {
        measure: Rate(count=seen[measure, True], of=seen[measure, True] + seen[measure, False])
        for measure in MEASURES
    }
