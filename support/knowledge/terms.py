"""The terms of a text: stems for spaced scripts, characters and their overlapping pairs for Chinese."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

from opencc import OpenCC
from Stemmer import Stemmer

from extraction.checks.spelling import HAN

LONGEST_TERM = 40

_WORD = re.compile(rf"(?:[^\W_{HAN}]|(?<=\w)'(?=[a-z]))+")
_HAN_RUN = re.compile(f"[{HAN}]+")

_EMPTY_WORDS = """
    a about after again all also am an and any anyone are as at be because been before being but by can could
    did do does doing for from had has have having he hello her here hey hi him his how i i'd i'll i'm i've if
    in into is it it's its just kindly let's may me might my of ok okay on or our ours please pls plz really
    shall she should so some suddenly than thank thanks that that's the their them then there there's these
    they this those to too u ur us very was we we're we've were what what's when where which who why will with
    would you you're your yours
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
_EMPTY_HAN = re.compile(
    "你好|您好|谢谢|请问|麻烦|帮我|怎么样|怎么办|怎么|怎样|如何|为什么|什么|哪里|哪儿|可不可以|可以|能不能|能否|是否"
    "|我们|你们|一下|一个|这个|那个|突然|需要|应该|想要|[我你您的了吗呢吧啊呀是请想要把和]"
)


def counted(text: str) -> Counter[str]:
    """What an article is found by."""
    text = _folded(text)
    terms = Counter(_stems(text))
    for run in _HAN_RUN.findall(text):
        terms.update(run)
        terms.update(_pairs(run))
    return terms


def asked(text: str) -> list[str]:
    """What a question asks for, each term once."""
    text = _folded(text)
    runs = _HAN_RUN.findall(_EMPTY_HAN.sub(" ", text))
    return list(dict.fromkeys([*_stems(text), *(term for run in runs for term in _pairs(run) or [run])]))


def is_han(text: str) -> bool:
    return bool(_HAN_RUN.search(text))


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return _simplifier().convert(text) if is_han(text) else text


def _stems(text: str) -> list[str]:
    return [_stem(word[:LONGEST_TERM]) for word in _WORD.findall(text) if word not in _EMPTY]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word))  # A stemmer cannot be shared among threads.


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
