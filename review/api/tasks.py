from datetime import date
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from pydantic import ConfigDict, Field

from core.api import ApiRequest, TokenAuth
from core.models import Role
from core.paging import page_of
from core.text import storable
from crm_sync.models import DeliveryState, Task
from review import corrections
from review.access import actions_for, tasks_for
from review.api.schemas import ActionOut, Id, Paging, Problem
from review.models import CandidateAction
from review.oversight import tasks

router = Router(tags=["tasks"], auth=TokenAuth(role=Role.SELLER))
_manager = TokenAuth(role=Role.MANAGER)


class TaskOut(Schema):
    id: int
    action_id: int
    version: int = Field(description="Its action's. A change names it")
    title: str
    owner: str | None = Field(description="Who committed")
    assignee: str | None
    assignee_id: str | None
    due_date: date | None
    overdue: bool
    call_id: str
    deal_id: str | None
    state: str
    delivery: str
    automatic: bool


class TaskList(Schema):
    items: list[TaskOut]
    next: int | None


class TaskQuery(Paging):
    q: str = Field("", max_length=200, description="Words of the title, or of the deal's name")
    seller: str = Field("", description="The assignee's id in the CRM, or `-` for none")
    deal: str = Field("", description="The deal's id in the CRM, or `-` for none")
    state: Task.State | None = None
    due_from: date | None = None
    due_to: date | None = None
    overdue: bool = Field(False, description="Only open tasks that are past their due date")
    automatic: bool = Field(False, description="Only tasks that policy approved")
    stuck: bool = Field(False, description="Only tasks whose write is failed, unknown or in conflict")


class Correction(Schema):
    model_config = ConfigDict(extra="forbid")

    version: int
    reason: Literal[
        "wrong_details", "not_agreed", "duplicate", "plans_changed", "already_done", "too_old"
    ] = Field(description="The first three say that the model was wrong; the others, that it was right")
    note: str = ""


class TaskChanges(Schema):
    """What is left out keeps its value. Null clears the assignee or the due date."""

    model_config = ConfigDict(extra="forbid")

    title: str = ""
    assignee_id: str | None = Field(None, min_length=1)
    due_date: date | None = None


class TaskEdit(Correction):
    fields: TaskChanges


CHANGED = {200: TaskOut, 409: Problem}


@router.get("/tasks")
def list_tasks(request: ApiRequest, query: Query[TaskQuery]) -> TaskList:
    """Generated tasks, newest first."""
    wanted = tasks.TaskFilter(**storable(query.model_dump(exclude={"limit", "before"}, exclude_none=True)))
    page = page_of(wanted.narrow(tasks_for(request.auth)), query.before, query.limit)
    versions = tasks.versions_of(task.action_id for task in page.items)
    return TaskList(items=[_out(task, versions[task.action_id]) for task in page.items], next=page.before)


@router.get("/tasks/{task_id}")
def get_task(request: ApiRequest, task_id: Id) -> TaskOut:
    task, action = _task(request, task_id)
    return _out(task, action.version)


@router.post("/tasks/{task_id}/edit", response=CHANGED, auth=_manager)
def edit_task(request: ApiRequest, task_id: Id, body: TaskEdit) -> TaskOut:
    """Managers only. Also reassigns. `delivery` then tells whether the CRM has followed."""
    changes = storable(body.fields.model_dump(exclude_unset=True))
    tasks.change(_task(request, task_id)[1], changes, actor=request.auth, **_why(body))
    return get_task(request, task_id)


@router.post("/tasks/{task_id}/cancel", response=CHANGED, auth=_manager)
def cancel_task(request: ApiRequest, task_id: Id, body: Correction) -> TaskOut:
    """Managers only."""
    corrections.cancel_task(_task(request, task_id)[1], actor=request.auth, **_why(body))
    return get_task(request, task_id)


@router.post(
    "/actions/{action_id}/revert", response={200: ActionOut, 409: Problem}, tags=["actions"], auth=_manager
)
def revert_deal_change(request: ApiRequest, action_id: Id, body: Correction) -> ActionOut:
    """Managers only. Puts back the value that a deal change replaced, unless the field has changed since."""
    action = get_object_or_404(actions_for(request.auth), pk=action_id)
    corrections.revert_deal_change(action, actor=request.auth, **_why(body))
    return ActionOut.of(action)


def _task(request: ApiRequest, task_id: int) -> tuple[Task, CandidateAction]:
    task = get_object_or_404(tasks_for(request.auth), pk=task_id)
    return task, get_object_or_404(actions_for(request.auth), pk=task.action_id)


def _why(body: Correction) -> dict[str, Any]:
    return {"version": body.version, "reason": body.reason, "note": body.note}


def _out(task: Task, version: int) -> TaskOut:
    return TaskOut(
        id=task.pk,
        action_id=task.action_id,
        version=version,
        title=task.title,
        owner=task.owner or None,
        assignee=task.assignee.name if task.assignee else None,
        assignee_id=task.fields().assignee_id,
        due_date=task.due_date,
        overdue=tasks.is_overdue(task),
        call_id=task.call_id,
        deal_id=task.deal.external_id if task.deal else None,
        state=task.state,
        delivery=DeliveryState.WAITING if task.delivery == DeliveryState.SENDING else task.delivery,
        automatic=task.automatic,
    )
