"""The list of generated tasks, and its export."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from django.db.models import F, QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext

from core import spreadsheets
from core.access import SignedInRequest, role_required
from core.links import absolute
from core.models import Role
from core.paging import Page, Stretch, requested_page
from crm_sync.models import DeliveryState, Task
from review.access import tasks_for
from review.oversight.tasks import TaskFilter, is_overdue, soonest_first, versions_of
from review.views.oversight.filters import TaskFilters
from review.views.oversight.live import render_live

MOST_COUNTED = 999
PAGE_SIZE = 50


@dataclass(frozen=True)
class Row:
    task: Task
    version: int
    is_overdue: bool


@role_required(Role.SELLER)
def index(request: SignedInRequest) -> HttpResponse:
    filters = TaskFilters(request)
    tasks = tasks_for(request.user).filter(filters.of_team("action_id"))
    filters.offer(tasks)
    by_due_date, after = filters.cleaned_data.get("order") == "due", None
    found, is_search = filters.narrow(tasks), filters.cleaned_data.get("q")
    stretch = Stretch.requested(request, filters.narrow(tasks, q="")) if is_search else Stretch()
    if by_due_date:
        shown, after = _page_by_due_date(request, stretch.of(found))
        page = Page(shown, None) if after else stretch.last_page(shown)
    else:
        page = stretch.page_of(found) if is_search else requested_page(request, found)
    versions = versions_of(task.action_id for task in page.items)
    context = {
        "filters": filters,
        "page": page,
        "by_due_date": by_due_date,
        "after": after,
        "rows": [Row(task, versions[task.action_id], is_overdue(task)) for task in page.items],
        "overdue": _count(TaskFilter(overdue=True).narrow(tasks)),
        "stuck": _count(TaskFilter(stuck=True).narrow(tasks)),
    }
    return render_live(
        request,
        "review/tasks/tasks.html",
        context,
        state=[
            (task.pk, versions[task.action_id], task.fields(), task.state, task.delivery)
            for task in page.items
        ],
        is_busy=any(task.delivery == DeliveryState.WAITING for task in page.items),
    )


@role_required(Role.MANAGER)
def export(request: SignedInRequest) -> StreamingHttpResponse:
    filters = TaskFilters(request)
    filters.check()
    header = [
        gettext("Task"),
        gettext("Assigned to"),
        gettext("Promised by"),
        gettext("Deal"),
        gettext("Due date"),
        gettext("State"),
        gettext("Overdue"),
        gettext("Approved automatically"),
        gettext("Write"),
        gettext("Created"),
        gettext("Call"),
        gettext("Id in the CRM"),
        gettext("Link"),
    ]
    by_due_date = [F("due_date").asc(nulls_last=True), F("pk").asc()]
    order = by_due_date if filters.cleaned_data["order"] else [F("pk").desc()]
    tasks = filters.narrow(tasks_for(request.user).filter(filters.of_team("action_id"))).order_by(*order)
    return spreadsheets.download("tasks", header, _rows(tasks))


def _page_by_due_date(request: SignedInRequest, tasks: QuerySet[Task]) -> tuple[list[Task], str | None]:
    """A page, and the `after` parameter that gives the next: a due date, if there is one, and an id."""
    day, _, pk = request.GET.get("after", "").partition("_")
    after = None
    with suppress(ValueError):
        after = (date.fromisoformat(day) if day else None, int(pk[:18]))
    found = soonest_first(tasks, after, PAGE_SIZE + 1)
    shown = found[:PAGE_SIZE]
    return shown, f"{shown[-1].due_date or ''}_{shown[-1].pk}" if found != shown else None


def _rows(tasks: QuerySet[Task]) -> Iterator[spreadsheets.Row]:
    for task in tasks.iterator():
        yield [
            task.title,
            task.assignee,
            task.owner,
            task.deal,
            task.due_date,
            task.get_state_display(),
            is_overdue(task),
            task.automatic,
            task.get_delivery_display(),
            task.created_at,
            task.call_id,
            task.external_id,
            absolute(reverse("action", args=[task.action_id])),
        ]


def _count(tasks: QuerySet[Task]) -> str:
    count = tasks[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")
