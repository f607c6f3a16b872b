from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from pydantic import Field

from core.api import ApiRequest, TokenAuth
from core.errors import Invalid
from core.models import Role
from core.paging import page_of
from core.values import phrase
from review import decisions
from review.access import actions_for
from review.api.schemas import ActionOut, Id, Paging, Problem
from review.models import CandidateAction
from review.sellers import merging

router = Router(tags=["actions"], auth=TokenAuth(role=Role.SELLER))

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


class SeenTask(Seen):
    id: Id


class Merger(Seen):
    others: list[SeenTask] = Field(max_length=merging.MOST_ITEMS)


def actions(request: ApiRequest) -> QuerySet[CandidateAction]:
    return actions_for(request.auth).prefetch_related("decisions__content")


@router.get("/actions")
def list_actions(request: ApiRequest, query: Query[ActionFilter]) -> ActionList:
    """Newest first."""
    wanted = {"state": query.state, "action_type": query.action_type, "transcript__key": query.call_id}
    page = page_of(
        actions(request).filter(**{k: v for k, v in wanted.items() if v}), query.before, query.limit
    )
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


@router.post("/actions/{action_id}/merge", response=DECIDED)
def merge(request: ApiRequest, action_id: Id, body: Merger) -> ActionOut:
    """Merges this task and others of its call. The answer is the checklist, which is pending."""
    call = _action(request, action_id).transcript
    if call is None:
        raise Invalid(phrase("Only tasks can be merged, and only those of one call."))
    seen = {action_id: body.version} | {each.id: each.version for each in body.others}
    return get_action(request, merging.merge(call, seen, actor=request.auth).pk)


@router.post("/actions/{action_id}/split", response={200: ActionList, 409: Problem})
def split(request: ApiRequest, action_id: Id, body: Seen) -> ActionList:
    """Undoes a merge, while the checklist is pending. The answer is its tasks."""
    parts = merging.split(_action(request, action_id), actor=request.auth, version=body.version)
    return ActionList(items=[get_action(request, part.pk) for part in parts], next=None)


def _action(request: ApiRequest, action_id: int) -> CandidateAction:
    return get_object_or_404(actions(request), pk=action_id)
