"""From a call to a model's proposals: the prompt, the parts of a long call, and the first gate."""

import hashlib
import json
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, Literal

from core.values import Phrase, Value, phrase
from extraction.call import Call
from extraction.checks import CHECKS_VERSION
from extraction.contract import CONTRACT_VERSION
from extraction.merging import merge
from extraction.prompts import CURRENT_PROMPT, answer_schema, instructions
from extraction.prompts.rendering import render
from extraction.providers import (
    Completion,
    Message,
    ModelHalted,
    ModelSettings,
    Request,
    cost_of,
    offline,
    provider_for,
)
from extraction.providers.tokens import estimate
from extraction.response import InvalidResponse, ResponseFault, proposed_actions
from extraction.splitting import split

Status = Literal["ok", "incomplete"] | ResponseFault

_LONGEST_VERSION = 100
_SMALLEST_PART = 500


class Extraction(Value):
    """What a model made of a call. Unless the status is `ok` there are no actions, and `error` says why."""

    status: Status
    error: Phrase | None = None
    responses: list[str]
    actions: list[Any] = []
    """Unchecked entries, for `check_actions` on the whole call."""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost: Decimal | None = None


class Pipeline:
    def __init__(self, settings: ModelSettings, guidance: str = "", prompt: str = CURRENT_PROMPT) -> None:
        self.settings = settings
        self.model = settings.model
        self.is_offline = settings.is_offline
        self.prompt = prompt
        self.guidance = "\n".join(guidance.strip().splitlines())
        self._instructions = instructions(prompt, self.guidance)
        self.version = self._version()

    def extract(
        self,
        call: Call,
        answered: Sequence[Completion] = (),
        on_answer: Callable[[Completion], None] | None = None,
    ) -> Extraction:
        """Ask the model about each part of the call, and stop at the first answer that cannot be used.

        `on_answer` gets each answer as it arrives. After a `ModelError` or a crash, pass those back in
        order as `answered`, and only the remaining parts are asked.
        """
        provider = provider_for(self.settings)
        completions = list(answered)
        failed = any(map(_failure, completions))
        for request in self.requests(call)[len(completions) :]:
            if failed:
                break
            completions.append(completion := provider.complete(request))
            if on_answer:
                on_answer(completion)
            failed = _failure(completion) is not None
        return self._extraction(completions)

    def requests(self, call: Call) -> list[Request]:
        """One for each part. The parts depend only on the words of the call and on `version`."""
        if self.is_offline:
            return [offline.request_for(call)]
        parts = split(call.turns, self._room())
        return [
            Request(
                system=self._instructions,
                messages=[Message(role="user", text=render(call, turns, number, len(parts)))],
                output_schema=answer_schema(),
            )
            for number, turns in enumerate(parts, start=1)
        ]

    def assemble(self, call: Call, completions: Sequence[Completion]) -> Extraction:
        """The extraction from answers to all of `requests(call)`, in order, such as a batch's."""
        if len(completions) != (expected := len(self.requests(call))):
            raise ValueError(f"The call has {expected} parts, and there are {len(completions)} answers.")
        return self._extraction(completions)

    def _extraction(self, completions: Sequence[Completion]) -> Extraction:
        status, error = next(filter(None, map(_failure, completions)), ("ok", None))
        return Extraction(
            status=status,
            error=error,
            responses=[completion.text for completion in completions],
            actions=[] if error else merge([proposed_actions(completion.text) for completion in completions]),
            input_tokens=sum(completion.input_tokens for completion in completions),
            output_tokens=sum(completion.output_tokens for completion in completions),
            latency_ms=sum(completion.latency_ms for completion in completions),
            cost=cost_of(completions, self.settings),
        )

    def _room(self) -> int:
        """The tokens left for the transcript."""
        context = self.settings.context_tokens
        # A fixed share for the participants and the deal, which can change between attempts.
        room = context - context // 16 - self.settings.output_tokens - estimate(self._instructions)
        if room < _SMALLEST_PART:
            raise ModelHalted(
                phrase(
                    "The prompt leaves no room for a call in the model's context. "
                    "Shorten the guidance, or raise COUNTERSIGN_MODEL_CONTEXT."
                )
            )
        return room

    def _version(self) -> str:
        """Names for a person, and a digest of all that shapes a request."""
        settings = self.settings
        shape: list[object] = [self.model, self._instructions]
        if not self.is_offline:
            shape += [settings.model_output_mode, settings.model_extra_body]
            shape += [settings.context_tokens, settings.output_tokens]
        digest = hashlib.sha256(json.dumps(shape, sort_keys=True).encode()).hexdigest()[:8]
        prompt = f"{self.prompt}-guided" if self.guidance else self.prompt
        rest = f"+{prompt}+contract-{CONTRACT_VERSION}+checks-{CHECKS_VERSION}+{digest}"
        return self.model[: _LONGEST_VERSION - len(rest)] + rest


def _failure(completion: Completion) -> tuple[Status, Phrase | None] | None:
    if completion.fault:
        return "incomplete", completion.fault
    try:
        proposed_actions(completion.text)
    except InvalidResponse as invalid:
        return invalid.status, invalid.reason
    return None
