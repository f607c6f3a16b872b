"""One iteration: asking the model, and keeping what it answered."""

import json
import time

import structlog
from django.conf import settings
from django.utils import translation

from core.values import phrase
from extraction.providers import (
    Completion,
    ModelError,
    ModelHalted,
    ModelUnavailable,
    Request,
    provider_for,
    tokens,
)
from support.agent import grounding, handover, limits
from support.agent.events import AgentReplied, ModelAnswered, ModelFailed, ReplyWithheld
from support.agent.journal import Journal
from support.agent.workflow import Context, Workflow

log = structlog.get_logger(__name__)


def ask(workflow: Workflow, context: Context) -> ModelAnswered:
    if not settings.MODEL.is_offline:
        completion = provider_for(settings.MODEL).complete(_request(workflow, context))
    elif workflow.fallback:
        with translation.override(context.conversation.language):
            completion = workflow.fallback(context.history)
    else:
        raise ModelHalted(phrase("This workflow needs a model, and none is set up."))
    return ModelAnswered(
        completion=completion,
        model=settings.MODEL.model,
        prompt=workflow.prompt.stem,
        read=len(context.history.events),
    )


def keep(journal: Journal, answer: ModelAnswered) -> None:
    """Store the answer together with what follows from it, so that a crash cannot part the two."""
    journal.add(answer)
    completion = answer.completion
    log.info(
        "agent iteration",
        iteration=limits.iterations(journal.history),
        model=answer.model,
        prompt=answer.prompt,
        finish=completion.finish,
        tool_calls=len(completion.tool_calls),
        input_tokens=completion.input_tokens,
        output_tokens=completion.output_tokens,
        latency_ms=completion.latency_ms,
    )
    if why := completion.fault or limits.before_running(journal.history):
        handover.begin(journal, why)
    elif not completion.tool_calls:
        _reply(journal, completion)


def keep_failure(journal: Journal, error: ModelError, started: float) -> float:
    """The seconds to wait before asking again. None are left to wait once the conversation is handed over."""
    retry_after = (error.retry_after or 0) if isinstance(error, ModelUnavailable) else 0
    wait = max(2.0 ** (len(limits.failures(journal.history)) + 1), retry_after)
    journal.add(ModelFailed(reason=error.reason, seconds=time.monotonic() - started + wait))
    log.warning("model failed", error=type(error).__name__)
    if isinstance(error, ModelUnavailable) and not limits.stays_unavailable(journal.history):
        return wait
    handover.begin(journal, error.reason)
    return 0


def _reply(journal: Journal, completion: Completion) -> None:
    text, is_fallback = completion.message.text, settings.MODEL.is_offline
    if not is_fallback and (why := grounding.objection(text, journal.history)):
        journal.add(ReplyWithheld(reason=why))
        log.warning("reply withheld", reason=why.template)
    else:
        text, sources = grounding.cited(text, journal.history)
        journal.add(AgentReplied(text=text, sources=sources, is_fallback=is_fallback))


def _request(workflow: Workflow, context: Context) -> Request:
    """With as many of the latest exchanges as the model has room for."""
    system, tools = workflow.instructions(context), [tool.offer(context) for tool in workflow.tools]
    room = settings.MODEL.context_tokens - settings.MODEL.output_tokens
    room -= tokens.estimate(system + json.dumps([tool.model_dump() for tool in tools]))
    exchanges = context.history.exchanges()
    sizes = [sum(tokens.estimate(message.model_dump_json()) for message in each) for each in exchanges]
    first = next((at for at in range(len(sizes)) if sum(sizes[at:]) <= room), len(sizes) - 1)
    return Request(system=system, tools=tools, messages=[m for each in exchanges[first:] for m in each])
