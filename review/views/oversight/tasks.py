"""The list of generated tasks, and its export."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext

from core import spreadsheets
from core.access import SignedInRequest, role_required
from core.links import absolute
from core.models import Role
from core.paging import requested_page
from crm_sync.models import DeliveryState, Task
from review.oversight.access import tasks_for
from review.oversight.tasks import TaskFilter, is_overdue, versions_of
from review.views.oversight.filters import TaskFilters
from review.views.oversight.live import render_live

MOST_COUNTED = 999


@dataclass(frozen=True)
class Row:
    task: Task
    version: int
    is_overdue: bool


@role_required(Role.REVIEWER)
def index(request: SignedInRequest) -> HttpResponse:
    filters, tasks = TaskFilters(request), tasks_for(request.user)
    filters.offer(tasks)
    found = TaskFilter(**filters.cleaned_data).narrow(tasks) if filters.is_valid() else tasks.none()
    page = requested_page(request, found)
    versions = versions_of(task.action_id for task in page.items)
    context = {
        "filters": filters,
        "page": page,
        "rows": [Row(task, versions[task.action_id], is_overdue(task)) for task in page.items],
        "overdue": _count(TaskFilter(overdue=True).narrow(tasks)),
        "stuck": _count(TaskFilter(stuck=True).narrow(tasks)),
    }
    return render_live(
        request,
        "review/tasks/tasks.html",
        context,
        state=[(versions[task.action_id], task.state, task.delivery) for task in page.items],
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
    tasks = TaskFilter(**filters.cleaned_data).narrow(tasks_for(request.user))
    return spreadsheets.download("tasks", header, _rows(tasks))


def _rows(tasks: QuerySet[Task]) -> Iterator[spreadsheets.Row]:
    for task in tasks.order_by("-pk").iterator():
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
