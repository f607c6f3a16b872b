"""What a speaker's label says by itself."""

import re

from extraction.call import Call, Participant
from extraction.checks.people import People
from extraction.checks.spelling import fold, words
from extraction.checks.terms import read_terms
from extraction.readers.header import side_of
from extraction.readers.limits import MAX_NAME

_HOST = {"me", "myself", "我", "本人"}
_OTHER_END = {"them", "对方"}
_DEVICE = re.compile(
    r"(?<![a-z])(iphone|ipad|android|galaxy|pixel|samsung|huawei|xiaomi|redmi|oppo|oneplus|macbook|imac"
    r"|laptop|tablet|phone|mobile|pc)(?![a-z])|手机|电脑|平板|笔记本"
)


def spelling(label: str) -> str:
    """The same for "Maya’s  iPhone" and "maya's iphone", and for 王總 and 王总."""
    return " ".join(words(label))[:MAX_NAME]


def means_host(label: str) -> bool:
    return "".join(words(label)) in _HOST


def means_other_end(label: str) -> bool:
    return "".join(words(label)) in _OTHER_END


def is_device(label: str) -> bool:
    return _DEVICE.search(fold(label)) is not None


def is_full_name(label: str) -> bool:
    """Not "Sam", "Dr Lee" or 王总, who are someone else at the next customer."""
    terms = read_terms(fold(label), 0, len(label))
    return len(words(label)) > 1 and not any(term.means("honorific") for term in terms)


def is_memorable(label: str) -> bool:
    """Not "Speaker 1", "Customer" or "Them", who are someone else on the next call."""
    is_name = People(Call(participants=[Participant(name=label)], turns=[])).named(label)
    is_redacted = re.fullmatch(r"Unnamed \d+", label)
    return bool(is_name) and not (
        is_redacted or side_of(label) or means_host(label) or means_other_end(label)
    )
