"""The geometry of a stacked bar chart, for `evaluation/parts/chart.html`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

WIDTH, HEIGHT = 480, 170
LEFT, TOP, BOTTOM = 46, 8, 22
MOST_LABELS = 6


class Series(NamedTuple):
    label: StrOrPromise
    tone: str
    values: Sequence[float | None]


class Block(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    tone: str
    title: str


class Label(NamedTuple):
    at: float
    text: str


def whole(value: float) -> str:
    return f"{value:,.0f}"


@dataclass(frozen=True)
class BarChart:
    title: StrOrPromise
    labels: Sequence[str]
    series: Sequence[Series]
    show: Callable[[float], str] = whole
    least_top: float = 2
    headline: str = ""

    view_box = f"0 0 {WIDTH} {HEIGHT}"
    left, right, baseline = LEFT, WIDTH, HEIGHT - 5

    @property
    def is_empty(self) -> bool:
        return not any(value for series in self.series for value in series.values)

    def blocks(self) -> list[Block]:
        scale, blocks = (HEIGHT - TOP - BOTTOM) / self._top(), []
        for index, label in enumerate(self.labels):
            x, y = LEFT + (index + 0.12) * self._step, float(HEIGHT - BOTTOM)
            for series in self.series:
                if value := series.values[index]:
                    y -= value * scale
                    sizes = (round(size, 1) for size in (x, y, 0.76 * self._step, value * scale))
                    blocks.append(
                        Block._make([*sizes, series.tone, f"{label} · {series.label}: {self.show(value)}"])
                    )
        return blocks

    def grid(self) -> list[Label]:
        top, tall = self._top(), HEIGHT - TOP - BOTTOM
        return [Label(HEIGHT - BOTTOM - tall * share, self.show(top * share)) for share in (0, 0.5, 1)]

    def axis(self) -> list[Label]:
        every = ceil(len(self.labels) / MOST_LABELS)
        shown = range(every // 2, len(self.labels), every)
        return [Label(round(LEFT + (index + 0.5) * self._step, 1), self.labels[index]) for index in shown]

    @property
    def _step(self) -> float:
        return (WIDTH - LEFT) / len(self.labels)

    def _top(self) -> float:
        """A round number, with a round half, at or above the tallest bar."""
        stacks = zip(*(series.values for series in self.series), strict=True)
        tallest = max(self.least_top, *(round(sum(filter(None, stack)), 9) for stack in stacks))
        power = 10.0 ** floor(log10(tallest))
        return next(top for step in (1, 2, 4, 6, 8, 10) if (top := step * power) >= tallest)
