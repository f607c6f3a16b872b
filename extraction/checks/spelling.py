"""Text reduced to what matters: one spelling for each character, and the pattern of a word."""

import re
import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"

_LETTERS = rf"(?:[^\W\d_{HAN}]|[\u0300-\u036f])++"
_NUMBER = r"[0-9]++(?:,[0-9]{3}(?![0-9]))*+(?:[.:/][0-9]++)*+"

# Chinese has no spaces, so each of its characters is a word here.
WORD = rf"[a-z]++(?![^\x00-\x7f]|')|[{HAN}]|{_LETTERS}(?:'{_LETTERS})*+|{_NUMBER}|[$€£¥₹%]"

WORDS = re.compile(WORD)
_HAN = re.compile(f"[{HAN}]")

_LOOKALIKES = {
    **dict.fromkeys("‘’ʼ`´′", "'"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("‐‑‒−", "-"),
    **dict.fromkeys("–―", "—"),
    **dict.fromkeys("【〔", "["),
    **dict.fromkeys("】〕", "]"),
    "…": "…",
    "著": "着",
    "妳": "你",
}


def fold(text: str) -> str:
    """Lower case, half width, simplified, without accents, and as long as `text`, so offsets carry over."""
    return text.lower() if text.isascii() and text.isprintable() else text.translate(_SPELLINGS)


def words(text: str) -> list[str]:
    return WORDS.findall(fold(text))


def is_han(text: str) -> bool:
    return text >= "\u3007" and _HAN.match(text) is not None


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A rough root, enough to see that "pricing", "prices" and "price" are one word."""
    word = word.removesuffix("'s").replace("'", "").replace(",", "")
    for ending, replacement in (("ies", "y"), ("ied", "y"), ("ss", "ss"), ("s", "")):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            word = word.removesuffix(ending) + replacement
            break
    for ending in ("ment", "ing", "ion", "ed", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and word[-1] == word[-2] and word.isalpha():
        word = word[:-1]
    return word.replace("iz", "is")


def share_a_root(one: str, other: str) -> bool:
    """Whether two stems are forms of one word: "exec" and "executiv", "apply" and "applicat"."""
    short, long = sorted((one, other), key=len)
    return len(short) >= 4 and short.isalpha() and long.startswith(short.removesuffix("y"))


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _spell(chr(code))
        return self[code]


def _spell(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if character.isspace() or unicodedata.category(character) in {"Cc", "Cs"}:
        return " "
    if is_han(character):
        simplified: str = _simplifier().convert(character)
        return simplified if len(simplified) == 1 else character
    plain = unicodedata.normalize("NFKD", character).lower()
    if len(plain) == 1 or all(unicodedata.combining(mark) for mark in plain[1:]):
        return plain[0]
    return character


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


_SPELLINGS = _Spellings()
