"""Keyset paging, newest first: a late page costs the same as the first."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Page(Generic[M]):
    items: list[M]
    before: int | None
    """The `before` parameter that gives the next page, if there is one."""


def page_of(rows: QuerySet[M], before: int | None = None, size: int = 50) -> Page[M]:
    if before is not None:
        rows = rows.filter(pk__lt=before)
    items = list(rows.order_by("-pk")[: size + 1])
    return Page(items[:size], items[size - 1].pk if len(items) > size else None)


def requested_page(request: HttpRequest, rows: QuerySet[M]) -> Page[M]:
    before = request.GET.get("before", "")[:18]
    return page_of(rows, int(before) if before.isdecimal() else None)
