"""Labelled cases and AMI meetings, as the benchmarks of the checks read them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from extraction.call import Call, Turn
from extraction.checks import verify
from extraction.verdicts import CheckedAction

Outcome = Literal["passed", "cautious", "stopped", "unsafe", "wrong"]

AN_HOUR = 9_000  # words
STARTED_AT = "2026-03-10T15:00:00-05:00"


@dataclass(frozen=True)
class Case:
    id: str
    language: str
    call: Call
    response: Any
    status: str
    expected: list[dict[str, Any]]
    kind: str = ""

    def outcomes(self) -> list[Outcome]:
        result = verify(self.call, self.response)
        if result.status != self.status or len(result.actions) != len(self.expected):
            return ["wrong"]
        return [_outcome(*pair) for pair in zip(self.expected, result.actions, strict=True)]

    def buried_in(self, talk: list[Turn], *, same_voices: bool = False) -> "Case":
        """In the middle of other talk, which the case's own speakers may be given to say."""
        own = sorted({turn.speaker for turn in self.call.turns if turn.speaker})
        if same_voices and own:
            others = sorted({turn.speaker or "" for turn in talk})
            talk = [Turn(speaker=own[others.index(t.speaker or "") % len(own)], text=t.text) for t in talk]
        turns = [*talk[: len(talk) // 2], *self.call.turns, *talk[len(talk) // 2 :]]
        return replace(self, call=self.call.model_copy(update={"turns": turns}))


@dataclass(frozen=True)
class Meeting:
    call: Call
    actions: frozenset[int]  # the turns that the corpus links to an action


def read_cases(path: Path) -> list[Case]:
    return [
        Case(
            row["id"],
            row["lang"],
            Call.model_validate(row["call"]),
            row["response"],
            row["expect"]["status"],
            row["expect"]["actions"],
            row.get("kind", ""),
        )
        for row in _rows(path)
    ]


def read_meetings(path: Path) -> list[Meeting]:
    return [
        Meeting(
            Call.model_validate({"id": row["id"], "started_at": STARTED_AT, "turns": row["turns"]}),
            frozenset(turn for action in row["actions"] for turn in action["turn_indices"]),
        )
        for row in _rows(path)
    ]


def talk(meetings: list[Meeting], words: int, random: Random) -> list[Turn]:
    """Whole meetings, one after another, up to a number of words."""
    turns: list[Turn] = []
    while words > 0:
        for turn in random.choice(meetings).call.turns:
            if words > 0:
                turns.append(turn)
                words -= len(turn.text.split())
    return turns


def task(title: str, owner: str | None, quote: str, due_phrase: str | None = None) -> dict[str, object]:
    return {
        "action_type": "create_task",
        "title": title,
        "owner": owner,
        "due_phrase": due_phrase,
        "evidence": [quote],
        "reason": "It was said.",
        "confidence": 1,
    }


def differs(expected: dict[str, Any], got: CheckedAction) -> bool:
    fields = got.model_dump(mode="json")
    return any(expected[name] != fields[name] for name in ("owner", "due_date", "value") if name in expected)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "none"


def _outcome(expected: dict[str, Any], got: CheckedAction) -> Outcome:
    if got.verdict == "clean":
        return "passed" if expected["verdict"] == "clean" and not differs(expected, got) else "unsafe"
    if expected["verdict"] == "clean":
        return "cautious"
    made_up_a_date = expected.get("due_date", "") is None and got.due_date is not None
    missed_a_refusal = expected["verdict"] == "refused" != got.verdict
    return "wrong" if made_up_a_date or missed_a_refusal else "stopped"


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
