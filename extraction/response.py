"""The first gate: a model's text is parsed once, and never repaired."""

import json
import re
from typing import Literal

from core.values import Explained, Phrase, phrase

ResponseFault = Literal["invalid_json", "invalid_contract"]

_THINKING = re.compile(r"\A<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"\A```[A-Za-z]*(.*)```\Z", re.DOTALL)


class InvalidResponse(Explained):
    def __init__(self, status: ResponseFault, reason: Phrase) -> None:
        super().__init__(reason)
        self.status = status


def proposed_actions(response: object) -> list[object]:
    """The entries of `{"actions": [...]}`, from raw text or a parsed object, each still unchecked."""
    parsed = _parse(response) if isinstance(response, str) else response
    if not isinstance(parsed, dict) or parsed.keys() != {"actions"}:
        raise InvalidResponse(
            "invalid_contract", phrase('The response is not one object with only "actions".')
        )
    actions = parsed["actions"]
    if not isinstance(actions, list) or not actions:
        raise InvalidResponse("invalid_contract", phrase("The response has no list of actions."))
    return actions


def _parse(text: str) -> object:
    text = _THINKING.sub("", text.strip(), count=1).strip()
    if fenced := _FENCED.match(text):
        text = fenced[1]
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = phrase("The response is not valid JSON: %(error)s", error=error)
        raise InvalidResponse("invalid_json", reason) from error
