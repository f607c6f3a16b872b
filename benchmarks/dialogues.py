"""Short calls, written on one line: `M: «I'll send the quote {by Friday}.» / T: Great.`

«» marks what the model quotes, and {} the deadline that it copies. The call is on Tuesday 2026-03-10.
A file holds lines of `proposal | call`, under headings such as `[retracted]`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.checks_data import Case, read_cases
from extraction.call import Call

PEOPLE = {
    "M": {"name": "Maya Chen", "side": "seller", "email": "maya@vendor.example"},
    "J": {"name": "Joel Park", "side": "seller"},
    "T": {"name": "Tom Ruiz", "side": "buyer", "email": "tom@acme.example"},
    "P": {"name": "Priya Nair", "side": "buyer"},
    "林": {"name": "林悦", "side": "seller", "email": "lin@vendor.example"},
    "周": {"name": "周凯", "side": "seller"},
    "王": {"name": "王建国", "side": "buyer", "email": "wang@acme.example"},
    "陈": {"name": "陈静", "side": "buyer"},
}
STAGES = ["Qualification", "Discovery", "Proposal", "Negotiation", "Closed Won", "Closed Lost"]
CHINESE_STAGES = ["初步接洽", "需求确认", "方案报价", "商务谈判", "赢单", "输单"]


class Dialogue(NamedTuple):
    heading: str
    proposed: str
    text: str

    def as_case(self) -> Case:
        language = "en" if self.text[0].isascii() else "zh"
        response = {"actions": [action_of(self.text, self.proposed)]}
        expected = [{"verdict": "clean" if self.heading in {"clean", "stands"} else "not_clean"}]
        return Case(self.text, language, call_of(self.text), response, "ok", expected, self.heading)


def cases_in(path: Path) -> list[Case]:
    """From a file of either kind."""
    return read_cases(path) if path.suffix == ".jsonl" else [line.as_case() for line in read_dialogues(path)]


def read_dialogues(path: Path) -> Iterator[Dialogue]:
    heading = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield Dialogue(heading, *line.split(" | "))


def call_of(dialogue: str, **changes: object) -> Call:
    turns = [turn.split(": ", 1) for turn in re.sub("[«»{}]", "", dialogue).split(" / ")]
    chinese = not turns[0][0].isascii()
    stages = CHINESE_STAGES if chinese else STAGES
    return Call.model_validate(
        {
            "started_at": "2026-03-10T15:00:00-05:00",
            "participants": [person for label, person in PEOPLE.items() if label.isascii() != chinese],
            "opportunity": {
                "stage": stages[1],
                "stages": stages,
                "amount": "40000",
                "currency": "CNY" if chinese else "USD",
            },
            "turns": [{"speaker": _name(label), "text": text} for label, text in turns],
            **changes,
        }
    )


def action_of(dialogue: str, proposed: str, **changes: object) -> dict[str, Any]:
    """`proposed` is a title, `@T title` to name its owner, `amount = 55k` or `mail T: subject; body`."""
    evidence = re.findall("«(.*?)»", re.sub("[{}]", "", dialogue))
    common = {"evidence": evidence, "reason": "It was said.", "confidence": 0.95}
    fields: dict[str, Any]
    if update := re.fullmatch(r"(\w+) = (.+)", proposed):
        fields = {"action_type": "update_opportunity", "field": update[1], "value": update[2]}
    elif mail := re.fullmatch(r"mail (\S+): (.+?); (.+)", proposed):
        to = _name(mail[1])
        fields = {"action_type": "send_follow_up", "recipient": to, "subject": mail[2], "body": mail[3]}
    else:
        [(named, title)] = re.findall(r"^(?:@(\S+) )?(.+)$", proposed)
        last_quoted = [turn for turn in dialogue.split(" / ") if "«" in turn][-1].split(": ")[0]
        due = re.search(r"\{(.*?)\}", dialogue)
        fields = {
            "action_type": "create_task",
            "title": title,
            "owner": _name(named or last_quoted),
            "due_phrase": due and due[1],
        }
    return fields | common | changes


def _name(label: str) -> str | None:
    return None if label == "?" else PEOPLE.get(label, {"name": label})["name"]
