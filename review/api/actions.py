from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema

from core.access import require
from core.api import ApiRequest
from core.models import Role
from core.paging import page_of
from review import decisions
from review.api.schemas import ActionOut, Id, Paging, Problem
from review.models import CandidateAction

router = Router(tags=["actions"])

DECIDED = {200: ActionOut, 409: Problem}


class ActionFilter(Paging):
    state: CandidateAction.State | None = None
    action_type: str | None = None
    call_id: str | None = None


class ActionList(Schema):
    items: list[ActionOut]
    next: int | None


class Seen(Schema):
    version: int


class Approval(Seen):
    fields: dict[str, Any] | None = None


class Rejection(Seen):
    reason: str
    note: str = ""


def actions() -> QuerySet[CandidateAction]:
    return CandidateAction.objects.in_full().prefetch_related("decisions__content")


@router.get("/actions")
def list_actions(request: ApiRequest, query: Query[ActionFilter]) -> ActionList:
    """Newest first."""
    require(request.auth, Role.REVIEWER)
    wanted = {"state": query.state, "action_type": query.action_type, "transcript__key": query.call_id}
    page = page_of(actions().filter(**{k: v for k, v in wanted.items() if v}), query.before, query.limit)
    return ActionList(items=[ActionOut.of(action) for action in page.items], next=page.before)


@router.get("/actions/{action_id}")
def get_action(request: ApiRequest, action_id: Id) -> ActionOut:
    return ActionOut.of(_action(request, action_id))


@router.post("/actions/{action_id}/approve", response=DECIDED)
def approve(request: ApiRequest, action_id: Id, body: Approval) -> ActionOut:
    """`fields` holds any edits."""
    decisions.approve(
        _action(request, action_id), actor=request.auth, version=body.version, edits=body.fields
    )
    return get_action(request, action_id)


@router.post("/actions/{action_id}/reject", response=DECIDED)
def reject(request: ApiRequest, action_id: Id, body: Rejection) -> ActionOut:
    decisions.reject(_action(request, action_id), actor=request.auth, **body.model_dump())
    return get_action(request, action_id)


@router.post("/actions/{action_id}/undo", response=DECIDED)
def undo(request: ApiRequest, action_id: Id, body: Seen) -> ActionOut:
    """Works until the write is first attempted, and again if it failed."""
    decisions.undo(_action(request, action_id), actor=request.auth, version=body.version)
    return get_action(request, action_id)


def _action(request: ApiRequest, action_id: int) -> CandidateAction:
    require(request.auth, Role.REVIEWER)
    return get_object_or_404(actions(), pk=action_id)
