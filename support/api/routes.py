"""The conversation routes, for a team that puts the agent behind its own site."""

from typing import Annotated

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import Field

from core.api import ApiRequest, TokenAuth
from core.errors import Invalid
from core.models import ApiToken, Role
from core.paging import page_of
from core.values import phrase
from review.api.schemas import Id, Problem
from support import conversations, erasure, transcript
from support.agent import actions
from support.agent.workflow import WORKFLOWS
from support.api.schemas import (
    Accepted,
    ArticleOut,
    ConversationAction,
    ConversationBrief,
    ConversationFilter,
    ConversationIn,
    ConversationList,
    ConversationOut,
    MessageIn,
    MessageOut,
)
from support.models import Article, Conversation, Customer

router = Router(tags=["conversations"], auth=TokenAuth(ApiToken.Kind.SUBMIT))
_full_token = TokenAuth()


@router.post("/conversations", response={202: Accepted, 429: Problem})
def start_conversation(request: ApiRequest, body: ConversationIn) -> Status[Accepted]:
    """Then read the conversation until its status is no longer `running`."""
    offered = {name: each for name, each in WORKFLOWS.items() if each.for_customers or _is_staff(request)}
    if body.workflow not in offered:
        raise Invalid(phrase("The workflow must be one of: %(names)s.", names=", ".join(offered)))
    customer = Customer(**dict(body.customer or {}))
    conversation = conversations.start(offered[body.workflow], body.message, customer, actor=request.auth)
    return Status(202, Accepted(id=conversation.pk))


@router.get("/conversations", auth=_full_token)
def list_conversations(request: ApiRequest, query: Query[ConversationFilter]) -> ConversationList:
    """Newest first."""
    rows = Conversation.objects.visible_to(request.auth).select_related("opening")
    page = page_of(rows.filter(status=query.status) if query.status else rows, query.before, query.limit)
    return ConversationList(items=[ConversationBrief.from_orm(each) for each in page.items], next=page.before)


@router.get("/conversations/{conversation_id}")
def get_conversation(request: ApiRequest, conversation_id: Id) -> ConversationOut:
    """A token that may only submit gets an action's `fields` only where the customer is asked to confirm."""
    conversation = _readable(request, conversation_id)
    said = transcript.messages(conversation)
    standings = actions.standings(conversation).values()
    return ConversationOut(
        **dict(ConversationBrief.from_orm(conversation)),
        reply=said[-1].text if said and said[-1].author != "customer" else None,
        messages=[MessageOut.of(each) for each in said],
        actions=[ConversationAction.of(each, for_staff=_is_staff(request)) for each in standings],
    )


@router.post("/conversations/{conversation_id}/messages", response={202: Accepted, 429: Problem})
def continue_conversation(request: ApiRequest, conversation_id: Id, body: MessageIn) -> Status[Accepted]:
    conversations.add_message(_readable(request, conversation_id), body.message, actor=request.auth)
    return Status(202, Accepted(id=conversation_id))


@router.post("/conversations/{conversation_id}/actions/{action_id}/confirm")
def confirm_action(request: ApiRequest, conversation_id: Id, action_id: Id) -> ConversationOut:
    """The customer's yes to an action that `awaits` them. Show them its `fields` first."""
    conversations.confirm(_readable(request, conversation_id), action_id, actor=request.auth)
    return get_conversation(request, conversation_id)


@router.post("/conversations/{conversation_id}/actions/{action_id}/decline")
def decline_action(request: ApiRequest, conversation_id: Id, action_id: Id) -> ConversationOut:
    conversations.decline(_readable(request, conversation_id), action_id, actor=request.auth)
    return get_conversation(request, conversation_id)


@router.post("/conversations/{conversation_id}/take-over", auth=_full_token)
def take_over_conversation(request: ApiRequest, conversation_id: Id) -> ConversationOut:
    """The agent says no more."""
    conversations.take_over(_readable(request, conversation_id), actor=request.auth)
    return get_conversation(request, conversation_id)


@router.post("/conversations/{conversation_id}/replies", auth=_full_token)
def reply_to_customer(request: ApiRequest, conversation_id: Id, body: MessageIn) -> ConversationOut:
    """A message from staff, which also takes the conversation over."""
    conversations.reply(_readable(request, conversation_id), body.message, actor=request.auth)
    return get_conversation(request, conversation_id)


@router.delete("/conversations/{conversation_id}", auth=TokenAuth(role=Role.ADMIN), response={204: None})
def erase_conversation(request: ApiRequest, conversation_id: Id) -> Status[None]:
    """Admins only."""
    erasure.erase(_readable(request, conversation_id), actor=request.auth)
    return Status(204, None)


@router.get("/articles/{article_id}")
def get_article(request: ApiRequest, article_id: Annotated[str, Field(pattern=r"^[-\w]+$")]) -> ArticleOut:
    """The whole of an article that a message cites."""
    article = get_object_or_404(Article, slug=article_id)
    return ArticleOut(id=article.slug, title=article.title, category=article.category, text=article.body)


def _is_staff(request: ApiRequest) -> bool:
    return request.token_kind == ApiToken.Kind.FULL


def _readable(request: ApiRequest, conversation_id: int) -> Conversation:
    rows = Conversation.objects.visible_to(request.auth).select_related("opening")
    return get_object_or_404(
        rows if _is_staff(request) else rows.filter(started_by=request.auth), pk=conversation_id
    )
