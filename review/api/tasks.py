from datetime import date

from ninja import Query, Router, Schema

from core.access import require
from core.api import ApiRequest
from core.models import Role
from core.paging import page_of
from crm_sync.models import DeliveryState, Task
from review.api.schemas import Paging

router = Router(tags=["tasks"])


class TaskOut(Schema):
    id: int
    action_id: int
    title: str
    owner: str | None
    assignee: str | None
    due_date: date | None
    call_id: str
    deal_id: str | None
    state: str
    delivery: str
    automatic: bool


class TaskList(Schema):
    items: list[TaskOut]
    next: int | None


@router.get("/tasks")
def list_tasks(request: ApiRequest, query: Query[Paging]) -> TaskList:
    """Generated tasks, newest first."""
    require(request.auth, Role.REVIEWER)
    page = page_of(Task.objects.select_related("assignee", "deal"), query.before, query.limit)
    return TaskList(items=[_out(task) for task in page.items], next=page.before)


def _out(task: Task) -> TaskOut:
    return TaskOut(
        id=task.pk,
        action_id=task.action_id,
        title=task.title,
        owner=task.owner or None,
        assignee=task.assignee.name if task.assignee else None,
        due_date=task.due_date,
        call_id=task.call_id,
        deal_id=task.deal.external_id if task.deal else None,
        state=task.state,
        delivery=DeliveryState.WAITING if task.delivery == DeliveryState.SENDING else task.delivery,
        automatic=task.automatic,
    )
