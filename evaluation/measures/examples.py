"""A call with its right answer: one line of a sample file, or one member of a frozen set."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from core.errors import Invalid
from core.values import Value, phrase
from extraction.call import Call
from extraction.checks import locate_quote, same_thing
from extraction.contract import MAX_ACTIONS, MAX_QUOTES, DealField
from extraction.verdicts import Span

Outcome = Literal["right", "edited", "wrong", "missed", "moot", "written"]
Tag = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=50),
    AfterValidator(lambda tag: "-".join(tag.lower().split())),
]
Tags = Annotated[list[Tag], Field(max_length=50)]


class Item(Value):
    """An action, without the wording and the CRM ids in which two equal ones may differ."""

    action_type: Literal["create_task", "update_opportunity", "send_follow_up", "no_action", "unknown"]
    title: str = ""
    """A task's title, or an e-mail's subject."""
    owner: str | None = None
    recipient: str | None = None
    due_date: date | None = None
    field: DealField | None = None
    value: str | None = Field(default=None, coerce_numbers_to_str=True)
    evidence: list[str] = Field(default=[], max_length=MAX_QUOTES * 10)
    spans: list[Span] = []

    @property
    def writes(self) -> bool:
        return self.action_type not in {"no_action", "unknown"}

    def differences(self, other: "Item") -> list[str]:
        """The details, wording aside, in which they disagree."""
        names = ("owner", "recipient", "due_date", "field")
        found = [name for name in names if getattr(self, name) != getattr(other, name)]
        return found if self._has_value(other.value) else [*found, "value"]

    def located(self, call: Call) -> "Item":
        """With the places of its quotes, which are kept if they already hold those words."""
        words = [
            call.turns[s.turn].text[s.start : s.end] for s in self.spans if 0 <= s.turn < len(call.turns)
        ]
        if words == self.evidence and len(words) == len(self.spans):
            return self
        spans = []
        for quote in self.evidence:
            if not (found := locate_quote(call, quote)):
                raise Invalid(phrase("These words are not in the call: %(quote)s", quote=quote[:80]))
            spans += found
        return self.model_copy(update={"spans": spans})

    def _has_value(self, value: str | None) -> bool:
        if self.value is None or value is None:
            return self.value == value
        if self.field == "next_step":
            return self.value == value or same_thing(self.value, value)
        try:
            return Decimal(self.value) == Decimal(value)
        except InvalidOperation:
            return self.value.casefold() == value.casefold()


Items = Annotated[list[Item], Field(max_length=MAX_ACTIONS)]


class Example(Value):
    id: str = Field(default="", max_length=200, coerce_numbers_to_str=True)
    call: Call
    expected: Items
    """The actions that should be proposed. Empty where the right answer is `no_action`."""
    unjudged: Items = []
    """Actions that are neither asked for nor counted against a pipeline."""
    proposal: Item | None = None
    outcome: Outcome = "written"
    reason: str = Field(default="", max_length=20)
    labelled_by: str = Field(default="", max_length=150)
    tags: Tags = []

    @property
    def lacks_an_answer(self) -> bool:
        """Someone said that there was something to do, and not what."""
        overturned = self.outcome == "wrong" and self.proposal and self.proposal.action_type == "no_action"
        return bool(overturned) and not self.expected

    def located(self) -> "Example":
        parts = {"expected": [each for each in self.expected if each.writes], "unjudged": self.unjudged}
        return self.model_copy(
            update={name: [item.located(self.call) for item in items] for name, items in parts.items()}
        )

    def digest(self) -> str:
        """Of all that a score depends on."""
        items = {"__all__": {"spans"}}
        scored = self.model_dump_json(
            include={"call", "expected", "unjudged", "tags"}, exclude={"expected": items, "unjudged": items}
        )
        return hashlib.sha256(scored.encode()).hexdigest()


def merged(examples: Sequence[Example]) -> Example:
    """Several samples of one call as one, on the call as the last of them saw it."""
    last = examples[-1]
    overturned = next((each for each in examples if each.lacks_an_answer), None)
    return Example(
        id=last.call.id or last.id,
        call=last.call,
        expected=_distinct(item for each in examples for item in each.expected),
        unjudged=_distinct(item for each in examples for item in each.unjudged),
        proposal=overturned.proposal if overturned else None,
        outcome="wrong" if overturned else "written",
        labelled_by=", ".join(sorted({each.labelled_by for each in examples}))[:150],
        tags=sorted({tag for each in examples for tag in each.tags})[:50],
    )


def digest_of(digests: Iterable[str]) -> str:
    """A set's hash. The order of its members does not matter."""
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def _distinct(items: Iterable[Item]) -> list[Item]:
    return list({item.model_dump_json(): item for item in items}.values())[:MAX_ACTIONS]
