"""A call as a model reads it. It is given no date to count from, and no address to write to."""

import re
from collections.abc import Sequence

from extraction.call import Call, Opportunity, Turn

_MOST_PARTICIPANTS = 40
_LONGEST_FACT = 200
_DOMAIN = re.compile(r"(?<=\S)@[\w-]+(\.[\w-]+)+")


def render(call: Call, turns: Sequence[Turn], number: int = 1, of: int = 1) -> str:
    """The transcript comes last and has no closing mark, so that nothing said in it can end it."""
    facts = {"Title": _fact(call.title), "Participants": _participants(call, turns)} | _deal(call.opportunity)
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    lines.append("Transcript:" if of == 1 else f"Transcript, part {number} of {of}:")
    lines.extend(_line(turn) for turn in turns)
    return "\n".join(lines)


def _participants(call: Call, turns: Sequence[Turn]) -> str:
    speakers = {turn.speaker for turn in turns}
    people = sorted(call.participants, key=lambda person: person.name not in speakers)
    return ", ".join(
        f"{_fact(person.name)} ({person.side})" if person.side else _fact(person.name)
        for person in people[:_MOST_PARTICIPANTS]
    )


def _deal(deal: Opportunity | None) -> dict[str, str]:
    if deal is None:
        return {}
    return {
        "Deal": _fact(deal.name),
        "Current stage": _fact(deal.stage),
        "Stages": ", ".join(map(_fact, deal.stages)),
        "Current amount": "" if deal.amount is None else _fact(f"{deal.amount} {deal.currency or ''}"),
        "Current close date": deal.close_date.isoformat() if deal.close_date else "",
        "Current next step": _fact(deal.next_step),
    }


def _line(turn: Turn) -> str:
    # On one line, so that no turn can pass for another speaker's.
    text = " ".join(turn.text.split())
    return f"{_fact(turn.speaker)}: {text}" if turn.speaker else f"- {text}"


def _fact(text: str | None) -> str:
    # Meeting tools name a guest by their e-mail address.
    return _DOMAIN.sub("", " ".join((text or "").split()))[:_LONGEST_FACT]
