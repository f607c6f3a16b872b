"""The third gate: where a checked action goes. A function of values, with no database and no clock."""

import hashlib
from decimal import Decimal
from typing import Literal

from core.values import Phrase, Value, phrase
from extraction.verdicts import Verdict

Destination = Literal["refused", "off", "review", "automatic"]


class Reason(Value):
    code: str
    phrase: Phrase


def reason(code: str, said: Phrase) -> Reason:
    return Reason(code=code, phrase=said)


UNMARKED = reason("policy", phrase("Policy sends this one to a person."))


class Rule(Value):
    """An admin's policy for one action type."""

    mode: str = "review"
    threshold: float = 0.8
    pipeline_version: str = ""
    """The version that was in use when `auto` was saved. Blank for a type that no pipeline produces."""
    spot_check: float = 0.05
    fields: list[str] | None = None
    largest_change: Decimal | None = None
    """Of a deal's amount, in per cent."""


class Facts(Value):
    key: str
    verdict: Verdict
    confidence: float | None = None
    pipeline_version: str = ""
    field: str | None = None
    amounts: tuple[Decimal | None, Decimal] | None = None
    """A deal's amount now, and as proposed."""
    cautions: list[Reason] = []
    """Circumstances in which nothing is automatic, whatever the policy."""


class Route(Value):
    to: Destination
    reasons: list[Reason]


def route(facts: Facts, rule: Rule) -> Route:
    if facts.verdict == "refused":
        return Route(to="refused", reasons=[reason("refused", phrase("The checks refused it."))])
    if rule.mode == "off":
        return Route(
            to="off", reasons=[reason("off", phrase("Policy has this type of action switched off."))]
        )
    if facts.field and rule.fields is not None and facts.field not in rule.fields:
        return Route(
            to="off", reasons=[reason("off", phrase("Policy does not allow changes to this field."))]
        )
    if obstacles := [*_obstacles(facts, rule), *facts.cautions]:
        return Route(to="review", reasons=obstacles)
    if rule.pipeline_version and is_spot_checked(facts.key, rule.spot_check):
        return Route(to="review", reasons=[reason("spot_check", phrase("Chosen as a spot check."))])
    return Route(to="automatic", reasons=[reason("automatic", phrase("Clean, and within the policy."))])


def is_spot_checked(key: str, share: float) -> bool:
    """Chosen by the action's key alone, so that the choice says nothing about the action."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) < share * 2**64


def _obstacles(facts: Facts, rule: Rule) -> list[Reason]:
    found = []
    if facts.verdict == "doubtful":
        found.append(reason("finding", phrase("The checks have a doubt.")))
    if rule.mode != "auto":
        return [*found, reason("policy", phrase("Policy sends every action of this type to a person."))]
    if facts.confidence is not None and facts.confidence < rule.threshold:
        found.append(reason("threshold", phrase("The model's confidence is below the threshold.")))
    if facts.pipeline_version != rule.pipeline_version:
        found.append(
            reason("version", phrase("No admin has confirmed this pipeline version for automation."))
        )
    if facts.amounts and _moves_too_far(*facts.amounts, limit=rule.largest_change):
        said = phrase("The amount moves by more than %(limit)s%%.", limit=rule.largest_change)
        found.append(reason("amount", said))
    return found


def _moves_too_far(now: Decimal | None, proposed: Decimal, *, limit: Decimal | None) -> bool:
    now = now or Decimal()
    return limit is not None and abs(proposed - now) * 100 > limit * abs(now)
