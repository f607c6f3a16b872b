"""Picks the wire format for a request. Each SDK is imported when first needed, as they are large."""

import time
from dataclasses import dataclass

from core.values import Value
from extraction.providers import offline
from extraction.providers.errors import ModelRejected
from extraction.providers.exchange import Completion, Json, Message, Provider, Request
from extraction.providers.schema import strict_schema
from extraction.providers.settings import ModelSettings


def provider_for(settings: ModelSettings) -> Provider:
    return _Configured(settings)


@dataclass(frozen=True)
class _Configured:
    settings: ModelSettings

    def complete(self, request: Request) -> Completion:
        started = time.monotonic()
        completion = self._send(request)
        update: Json = {"latency_ms": round((time.monotonic() - started) * 1000)}
        if completion.fault:
            update |= {"tool_calls": [], "reasoning": None}
        return completion.model_copy(update=update)

    def _send(self, request: Request) -> Completion:
        if self.settings.is_offline:
            return offline.complete(request)
        if self.settings.provider == "anthropic":
            from extraction.providers import anthropic_messages

            return anthropic_messages.complete(self.settings, request)
        if request.tools and self.settings.tools_api == "responses":
            from extraction.providers import openai_responses

            return openai_responses.complete(self.settings, request)
        from extraction.providers import openai_chat

        return openai_chat.complete(self.settings, request)


class _Ready(Value):
    ready: bool


def probe(settings: ModelSettings) -> str:
    """Ask for a few tokens, which tries the address, key, credit, model and output mode at once."""
    if settings.is_offline:
        return "The offline extractor needs no connection."
    question = Message(role="user", text='Answer with this JSON and nothing else: {"ready": true}')
    answer = provider_for(settings).complete(
        Request(messages=[question], output_schema=strict_schema(_Ready))
    )
    if answer.fault:
        raise ModelRejected(answer.fault)
    return f"{settings.model} answered in {answer.latency_ms} ms."
