"""What code can tell from a customer's words without a model. It only ever steers; it decides no effect."""

import re

from support.knowledge.terms import is_han

_URGENT = re.compile(
    r"(?<!not )(?<!n't )(?<!non-)(?<!nothing )\b(?:urgent(?:ly)?|emergency|outage|unreachable)\b"
    r"|\b(?:is|are|went|been|'s) (?:completely |totally |all )?down\b"
    r"|(?<![不非])(?:紧急|緊急|很急|加急)|宕机|瘫痪|无法访问|访问不了|(?:业务|服务)中断",
    re.IGNORECASE | re.ASCII,
)
_WANTS_PERSON = re.compile(
    r"\b(?:(?:open|create|file|raise|want|need) (?:a |me a )?ticket|human|real person"
    r"|(?:talk|speak) (?:to|with)|(?:did ?not|didn't|does ?not|doesn't) help)\b|^\W*ticket\W*$"
    r"|工单|人工|没用|没有用|没解决",
    re.IGNORECASE | re.ASCII,
)
_BILLING = re.compile(
    r"\b(?:refund|invoice|bill|charged|overcharg|payment)|退款|发票|账单|扣费|扣款|扣了|付款",
    re.IGNORECASE | re.ASCII,
)


def language_of(text: str, otherwise: str) -> str:
    """Which of the product's languages its notices should be in."""
    if is_han(text):
        return "zh-hans"
    return "en" if len(re.findall(r"[A-Za-z]{2,}", text)) >= 3 else otherwise


def sounds_urgent(text: str) -> bool:
    return bool(_URGENT.search(text))


def wants_person(text: str) -> bool:
    return bool(_WANTS_PERSON.search(text))


def is_about_billing(text: str) -> bool:
    return bool(_BILLING.search(text))
