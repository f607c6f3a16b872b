"""Keyset paging, newest first: a late page costs the same as the first."""

from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

SEARCHED_AT_ONCE = 20_000


@dataclass(frozen=True)
class Page(Generic[M]):
    items: list[M]
    before: int | None
    """The `before` parameter that gives the next page, if there is one."""
    searched: int | None = None
    """How many rows a search looked through, if it stopped short of the oldest."""


def page_of(rows: QuerySet[M], before: int | None = None, size: int = 50) -> Page[M]:
    if before is not None:
        rows = rows.filter(pk__lt=before)
    items = list(rows.order_by("-pk")[: size + 1])
    return Page(items[:size], items[size - 1].pk if len(items) > size else None)


def requested_page(request: HttpRequest, rows: QuerySet[M]) -> Page[M]:
    return page_of(rows, _before(request))


@dataclass(frozen=True)
class Stretch:
    """What one request of a search looks through. No index serves words, so "Older" goes on from there."""

    before: int | None = None
    floor: int | None = None
    size: int | None = None

    @classmethod
    def requested(cls, request: HttpRequest, rows: QuerySet[Any], size: int | None = None) -> Self:
        size, before = size or SEARCHED_AT_ONCE, _before(request)
        newest = cls(before).of(rows).order_by("-pk").values_list("pk", flat=True)
        edge = list(newest[size - 1 : size + 1])
        return cls(before, edge[0], size) if len(edge) == 2 else cls(before)

    def of(self, rows: QuerySet[M]) -> QuerySet[M]:
        bounds = {"pk__lt": self.before, "pk__gte": self.floor}
        return rows.filter(**{name: pk for name, pk in bounds.items() if pk is not None})

    def page_of(self, matching: QuerySet[M]) -> Page[M]:
        page = page_of(self.of(matching))
        return page if page.before else self.last_page(page.items)

    def last_page(self, items: list[M]) -> Page[M]:
        return Page(items, self.floor, self.size)


def _before(request: HttpRequest) -> int | None:
    before = request.GET.get("before", "")[:18]
    return int(before) if before.isdecimal() else None
