"""Strings of digits as people type or dictate them. Amounts, dates and times are passed over."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.redaction.spans import BREAK

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {"oh": 0, "o": 0, "nought": 0}
_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_REPEATS = {"double": 2, "triple": 3}
_CHINESE = str.maketrans("零〇洞一幺二两兩三四五六七拐八九", "0001122234567789")

_UNIT = (
    r" ?(?:%|(?:hundred|thousand|million|billion|percent|dollars?|bucks|euros?|pounds|rupees|yuan|usd|eur"
    r"|gbp|rmb|cny|k|[ap]m|(?:seat|user|unit|line|licen[cs]e|customer|employee|item|time|digit|character"
    r"|minute|hour|day|week|month|year)s|people|per|a (?:month|year))\b"
    r"|[十百千万萬亿元块塊年月个個位台件行次]|美元|人民币|分钟)"
)
_WORD = (
    rf"(?:(?:double|triple)[ -])?(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})"
    rf"|{'|'.join(_VALUES)})(?![a-z'])"
)
_OPENINGS = "|".join(sorted({word[:3] for word in [*_VALUES, *_REPEATS, "usd", "eur", "rmb"]} - {"o"}))
_TOKEN = re.compile(
    # The look-ahead rules out most places cheaply.
    rf"(?=[\d$€£¥零〇洞一幺二两兩三四五六七拐八九￥]|(?<![a-z])(?:{_OPENINGS}|o\b))(?:"
    r"(?P<passed>(?:[$€£¥￥]|\b(?:usd|eur|rmb)) ?\d[\d,.]*"
    r"|(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d|\d\d?/\d\d?(?:/\d\d)?(?:\d\d)?"
    r"|\d\d?:\d\d|(?<!\d\.)\d{1,12}\.\d\d?(?!\.\d))(?!\d))"
    r"|(?:(?P<figures>(?<![a-z\d])(?:[1-9]\d{0,2}(?:,\d{3}){1,3}|\d+)(?![a-wyz\d])|(?<!\d)\d{13,19}(?!\d))"
    rf"|(?<![a-z'])(?P<words>{_WORD})"
    r"|(?P<chinese>(?:[零〇洞幺二两兩三四五六七拐八九]|一(?![会下些起样直定共般]))+))"
    rf"(?P<unit>{_UNIT})?|\d+)"
)
_PAUSE = r"[ ,.…()\n-]|u[hm]|erm?|dash|hyphen|space|and then|then|[嗯呃啊杠]|然后"
_WITHIN_A_TURN = re.compile(rf"(?:{_PAUSE}){{0,8}}")
# The listener says "uh-huh" between the groups of a long number.
_ACROSS_TURNS = re.compile(
    rf"(?:{_PAUSE}|[{BREAK}。?!]|huh|m+-?hm+|ok(?:ay)?|ye(?:s|ah|p)|right|got it|go (?:on|ahead)|好的?|对"
    r"|您说|继续)*"
)


class Group(NamedTuple):
    start: int
    end: int
    digits: str
    spoken: bool


Run = list[Group]


def digits_of(run: Run) -> str:
    return "".join(group.digits for group in run)


def runs(text: str) -> Iterator[Run]:
    """Each stretch of three digits or more with only pauses inside it, in lower-case text."""
    run: Run = []
    for group in _groups(text):
        if run and not _is_pause(text[run[-1].end : group.start]):
            yield from _trimmed(run, text)
            run = []
        run.append(group)
    yield from _trimmed(run, text)


def _groups(text: str) -> Iterator[Group]:
    for token in _TOKEN.finditer(text):
        # Nobody counts in thirteen digits, whatever word follows.
        if token["unit"] and len(token["figures"] or token["chinese"] or "") < 13:
            continue
        if figures := token["figures"]:
            yield Group(*token.span("figures"), figures.replace(",", ""), spoken=False)
        elif words := token["words"]:
            yield Group(*token.span("words"), _spelled(re.split("[ -]", words)), spoken=True)
        elif chinese := token["chinese"]:
            yield Group(*token.span("chinese"), chinese.translate(_CHINESE), spoken=True)


def _spelled(words: list[str]) -> str:
    return str(sum(_VALUES.get(word, 0) for word in words)) * _REPEATS.get(words[0], 1)


def _is_pause(gap: str) -> bool:
    return len(gap) < 30 and bool((_ACROSS_TURNS if BREAK in gap else _WITHIN_A_TURN).fullmatch(gap))


def _trimmed(run: Run, text: str) -> Iterator[Run]:
    """In "Oh, 482913, one moment" the words at both ends are no digits."""
    if len(run) > 1 and (_is_stray(run[0], run[1]) or text.startswith("oh,", run[0].start)):
        run = run[1:]
    if len(run) > 1 and _is_stray(run[-1], run[-2]):
        run = run[:-1]
    if len(digits_of(run)) >= 3:
        yield run


def _is_stray(group: Group, neighbour: Group) -> bool:
    return group.spoken and len(group.digits) == 1 and not neighbour.spoken
