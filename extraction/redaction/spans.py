"""The text that the finders search, and what they report."""

import re
from enum import StrEnum
from typing import NamedTuple

BREAK = "\x1e"
"""Stands between two turns, so that a question and its answer are searched as one text."""

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # Full-width forms.
_PLAIN |= dict.fromkeys(
    map(ord, "\t\r\xa0\xad\u2007\u2009\u200b\u200c\u200d\u202f\u2060\u3000\ufeff"), ord(" ")
)
_PLAIN |= dict.fromkeys(map(ord, "‐‑‒–—−"), ord("-"))
_PLAIN |= dict.fromkeys(map(ord, "“”「」"), ord('"'))
_PLAIN |= {ord("‘"): ord("'"), ord("’"): ord("'"), ord("、"): ord(",")}
_PLAIN[ord("İ")] = ord("I")  # The one letter that grows when lower-cased.
_ODD = re.compile(f"[{''.join(map(chr, _PLAIN))}]+")


class Kind(StrEnum):
    """What was removed. The value is left in its place, in brackets."""

    CARD = "card number"
    ID = "ID number"
    BANK = "bank account"
    PASSWORD = "password"
    CODE = "code"
    KEY = "secret key"
    PHONE = "phone number"
    EMAIL = "email address"
    TERM = "redacted"


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def plain(text: str) -> str:
    """One character for each, so that offsets into the result hold for the original."""
    return _ODD.sub(lambda odd: odd[0].translate(_PLAIN), text)


def whole_words(pattern: str) -> re.Pattern[str]:
    """For lower-case text. `\\b` will not do: it sees no boundary between 的 and "PIN"."""
    return re.compile(rf"(?:(?<![a-z\[])|(?=[^\0-\x7f]))(?:{pattern})(?:(?![a-z])|(?<![a-z]))")
