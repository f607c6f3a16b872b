"""One reading against its right answer. A score holds counts and no text, so it outlives erasure."""

from typing import Literal, NamedTuple

from core.values import Value
from evaluation.measures.examples import Example, Item
from evaluation.measures.pairing import likeness, pair
from evaluation.measures.readings import Effort, Proposed, Reading

Measure = Literal[
    "accuracy",
    "action_precision",
    "action_recall",
    "owner_accuracy",
    "date_accuracy",
    "amount_accuracy",
    "evidence_quality",
    "abstention_precision",
    "duplicate_rate",
    "invalid_json_rate",
    "failure_rate",
    "review_rate",
    "wrong_automatic_rate",
]


class Count(NamedTuple):
    """One case in a measure's denominator, and whether it is in the numerator too."""

    measure: Measure
    action_type: str
    hit: bool


class Score(Value):
    tags: list[str]
    counts: list[Count]
    effort: Effort

    def has(self, measure: Measure, hit: bool = True) -> bool:
        return any((count.measure, count.hit) == (measure, hit) for count in self.counts)


def score(example: Example, reading: Reading) -> Score:
    counts = _of_actions(example, reading.actions) if reading.status == "ok" else _of_failure(example)
    is_right = all(count.hit for count in counts if count.measure in {"accuracy", "action_recall"})
    counts = [
        *(count for count in counts if count.measure != "accuracy"),
        Count("accuracy", "", is_right),
        Count("invalid_json_rate", "", reading.status == "invalid_json"),
        Count("failure_rate", "", reading.status != "ok"),
    ]
    return Score(tags=example.tags, counts=counts, effort=reading.effort)


def _of_failure(example: Example) -> list[Count]:
    """A failed run stays in every denominator that a right answer would have entered."""
    counts = [Count("accuracy", "", False), Count("review_rate", "", True)]
    for item in example.expected:
        counts.append(Count("action_precision", item.action_type, False))
        counts.append(Count("action_recall", item.action_type, False))
    return counts if example.expected else [*counts, Count("abstention_precision", "no_action", False)]


def _of_actions(example: Example, actions: list[Proposed]) -> list[Count]:
    standing = [action for action in actions if action.verdict != "refused"]
    writing = [action for action in standing if action.writes]
    answers = pair(writing, example.expected)
    counts = [
        Count("evidence_quality", action.action_type, bool(action.spans) and _quotes_exactly(action))
        for action in actions
    ]
    counts += [Count("review_rate", action.action_type, not action.automatic) for action in standing]
    counts += [
        Count("action_recall", item.action_type, index in answers.values())
        for index, item in enumerate(example.expected)
    ]
    for index, action in enumerate(writing):
        counts += _of_proposal(
            example, action, example.expected[answers[index]] if index in answers else None
        )
    if not standing:  # A call whose actions were all refused goes to a person.
        counts += [Count("accuracy", "", False), Count("review_rate", "", True)]
    elif not writing:
        counts += _of_abstention(example, standing[0])
    return counts


def _of_proposal(example: Example, action: Proposed, answer: Item | None) -> list[Count]:
    kind = action.action_type
    repeats = answer is None and any(likeness(action, item) for item in example.expected)
    counts = [Count("duplicate_rate", kind, repeats or (answer is None and action.has_finding("duplicate")))]
    if answer is None and (
        example.lacks_an_answer or any(likeness(action, item) for item in example.unjudged)
    ):
        return counts
    differences = action.differences(answer) if answer else []
    counts.append(Count("action_precision", kind, answer is not None))
    counts += _of_outcome(action, is_right=answer is not None and not differences)
    if answer and kind == "create_task":
        counts.append(Count("owner_accuracy", kind, "owner" not in differences))
        counts.append(Count("date_accuracy", kind, "due_date" not in differences))
    elif answer and answer.field == "close_date":
        counts.append(Count("date_accuracy", kind, "value" not in differences))
    elif answer and answer.field == "amount":
        counts.append(Count("amount_accuracy", kind, "value" not in differences))
    return counts


def _of_abstention(example: Example, action: Proposed) -> list[Count]:
    is_right = not example.expected and not example.lacks_an_answer
    if is_right and example.unjudged:
        return []
    return [Count("abstention_precision", "no_action", is_right), *_of_outcome(action, is_right=is_right)]


def _of_outcome(action: Proposed, *, is_right: bool) -> list[Count]:
    counts = [Count("accuracy", "", is_right)]
    if action.automatic:
        counts.append(Count("wrong_automatic_rate", action.action_type, not is_right))
    return counts


def _quotes_exactly(action: Proposed) -> bool:
    return not action.has_finding("quote_not_found", "inexact_quote")
