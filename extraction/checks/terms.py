"""A sentence as terms: the longest phrases that the languages know, numbers, and the words between."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from extraction.checks.languages import Entry, Lexicon, Sense, Tag, lexicon
from extraction.checks.languages.tags import CONTENT
from extraction.checks.numbers import Number, read_number
from extraction.checks.spelling import HAN, WORD, is_han, stem

_TOKEN = re.compile(
    r"(?P<date>[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4})"
    rf"|{WORD}"
    r"|(?P<aside>\[[^\[\]]{0,60}\]|<[^<>]{0,60}>)"
    r"|(?P<gap>(?:--++|—++|-|…++|\.{3,}+)(?= *+$)|\?{3,}+|_{3,}+|\*{3,}+)"
    rf"|(?P<comma>[,;:()—…]|\.{{3,}}+|--++| - |(?<=[{HAN}]) ++(?=[{HAN}]))"
    r"|(?P<quote>\")"
)
_BEFORE_A_CONDITION: tuple[Tag, ...] = ("comma", "opener", "but", "and", "so", "yes", "subject", "adverb")
_DOUBTS: frozenset[Tag] = frozenset({"hedge", "caveat", "condition", "unable", "citation", "withdrawal"})
_ALSO_IN_NAMES: frozenset[Tag] = frozenset(
    {"hedge", "condition", "negation", "withdrawal", "habit", "pretence"}
)
_DEPENDS_ON_ITS_PLACE: frozenset[Tag] = _ALSO_IN_NAMES | {"opens_condition", "courtesy"}
_UNKNOWN = Sense()
_MARKS = {
    "date": _UNKNOWN,
    "gap": Sense(frozenset({"gap"})),
    "comma": Sense(frozenset({"comma"})),
    "quote": Sense(frozenset({"quote"})),
}
_NUMBER = Sense(frozenset({"number"}))
_NAME = Sense(frozenset({"name"}))


@dataclass(slots=True, eq=False)
class Term:
    words: tuple[str, ...]
    start: int
    end: int
    sense: Sense
    tags: frozenset[Tag]
    number: Decimal | None = None
    ordinal: bool = False
    parts: tuple["Term", ...] = ()  # of a date

    def means(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def names_something(self) -> bool:
        """Whether this is a word of content, and not grammar, courtesy or a sign of doubt."""
        return self.tags <= CONTENT


_Token = tuple[str, int, int, Sense | None]  # a word, its start and end, and its sense if it is a mark


def first(terms: Iterable[Term], *tags: Tag) -> Term | None:
    for term in terms:
        if not term.tags.isdisjoint(tags):
            return term
    return None


def read_terms(folded: str, start: int, end: int, names: Collection[tuple[str, ...]] = ()) -> list[Term]:
    known, simple, tokens = lexicon(), _simple_words(), _tokens(folded, start, end)
    words = [token[0] for token in tokens]
    terms: list[Term] = []
    at, following = 0, [*words[1:], ""]
    while at < len(tokens):
        word, opening, closing, mark = tokens[at]
        entry = simple.get(word)
        if entry and entry.sense and not mark and following[at] not in entry.then:  # most words
            terms.append(Term((word,), opening, closing, entry.sense, entry.sense.tags))
            at += 1
            continue
        length, sense, number = (1, mark, None) if mark else _read_at(known, words, at, names)
        if length == 1:
            term = Term((word,), opening, closing, sense, sense.tags)
        else:
            term = Term(
                tuple(words[at : at + length]), opening, tokens[at + length - 1][2], sense, sense.tags
            )
        if number:
            term.number, term.ordinal = number.value, number.ordinal
        if not term.tags.isdisjoint(_DEPENDS_ON_ITS_PLACE):
            term.tags = _tags_after(terms, term)
        terms.append(term)
        at += length
    return terms


@cache
def _simple_words() -> dict[str, Entry]:
    """Those that mean the same wherever they stand, unless they begin a longer phrase."""
    return {
        word: entry
        for word, entry in lexicon().phrases.items()
        if entry.sense
        and entry.sense.tags.isdisjoint(_DEPENDS_ON_ITS_PLACE)
        and word.isascii()
        and word.isalpha()
        and not word.endswith("ing")
        and word not in lexicon().number_words
    }


def _tags_after(before: list[Term], term: Term) -> frozenset[Tag]:
    if not term.tags.isdisjoint(_ALSO_IN_NAMES) and _opens_the_object(before):
        return frozenset({"plain"})
    if "courtesy" in term.tags and term.words[-2:] == ("的", "话") and before and before[-1].names_something:
        return frozenset({"condition"})  # 老板方便的话 is not said of the listener
    if "opens_condition" in term.tags:
        return frozenset({"condition"} if not before or before[-1].means(*_BEFORE_A_CONDITION) else ())
    if "condition" in term.tags and "interrogative" in term.tags and first(before[-1:], "enquires"):
        return frozenset({"function"})  # "I'll check if it ships" asks, and waits on nothing
    return term.tags


def _opens_the_object(before: list[Term]) -> bool:
    """There a word of doubt is part of a name: "send the tentative agenda", 把未税报价发给您."""
    if first(before[-1:], "fronts_object"):
        return True
    return (
        first(before[-1:], "determiner") is not None
        and first(before[-3:-1], "sends") is not None
        and not before[-1].means("pronoun")
    )


def _read_at(
    known: Lexicon, words: list[str], at: int, names: Collection[tuple[str, ...]]
) -> tuple[int, Sense, Number | None]:
    word = words[at]
    length, sense = _longest_phrase(known.phrases, words, at, len(words))
    ends_a_date = length > 1 and word in "日号" and at > 0 and words[at - 1].isdigit() and not sense.calendar
    if ends_a_date:  # 20日报送 holds no 日报
        length, sense = _longest_phrase(known.phrases, words, at, at + 1)
    elif length > 1 and _swallows(words, at, length, sense, names):
        length, sense = _longest_phrase(known.phrases, words, at, at + length - 1)
    if (word in known.number_words or word[0].isdigit()) and (number := read_number(words, at)):
        if number.length > length or sense is _UNKNOWN:
            return number.length, _NUMBER, number
        if number.length == length:
            return length, sense, number
    for size in (4, 3, 2, 1) if not word.isascii() and is_han(word) else (1,) if sense is _UNKNOWN else ():
        if (size > length or sense is _UNKNOWN) and tuple(words[at : at + size]) in names:
            return min(size, len(words) - at), _NAME, None
    if length == 1 and word.endswith("ing") and sense.tags <= {"letter"} and stem(word) in known.verb_stems:
        sense = replace(known.verb_stems[stem(word)], thing=sense.thing)
    return length, sense, None


def _longest_phrase(entries: dict[str, Entry], words: list[str], start: int, limit: int) -> tuple[int, Sense]:
    length, sense, at = 1, _UNKNOWN, start
    while at < limit and (entry := entries.get(words[at])):
        at += 1
        if entry.sense:
            length, sense = at - start, entry.sense
        entries = entry.then
    return length, sense


def _tokens(folded: str, start: int, end: int) -> list[_Token]:
    """Without "um", or the commas on both sides of it, which end no clause."""
    known = lexicon()
    fillers, spellings = known.fillers, known.spellings
    tokens: list[_Token] = []
    last_filler = -1  # as the number of tokens before it
    for match in _TOKEN.finditer(folded, start, end):
        word, kind = match[0], match.lastgroup
        if word in fillers:
            last_filler = len(tokens)
        elif kind is None and word not in spellings and "'" not in word:
            tokens.append((word, match.start(), match.end(), None))
        elif kind is None:
            tokens += [(spelled, *match.span(), None) for spelled in known.spell_out(word)]
        elif kind == "comma" and 0 < last_filler == len(tokens) and tokens[-1][3] is _MARKS["comma"]:
            tokens.pop()
            last_filler = -1
        elif kind != "aside" or _is_gap(word[1:-1]):
            tokens.append((word, *match.span(), _MARKS.get(kind, _MARKS["gap"])))
    return tokens


def _is_gap(aside: str) -> bool:
    """Brackets hold a gap, or else a noise or a redacted value, which change nothing."""
    terms = read_terms(aside, 0, len(aside))
    return not terms or first(terms, "gap", "unheard") is not None or aside.endswith("?")


def _swallows(
    words: list[str], at: int, length: int, sense: Sense, names: Collection[tuple[str, ...]]
) -> bool:
    """Whether a phrase takes the first word of one that matters more: "will do" from "do my best"."""
    size, following = _longest_phrase(lexicon().phrases, words, at + length - 1, len(words))
    if "hedge" in sense.tags and "receiver" in following.tags:  # "send the rollout plan to you"
        _, ahead = _longest_phrase(lexicon().phrases, words, at + length, len(words))
        is_a_name = tuple(words[at + length : at + length + 1]) in names
        return is_a_name or not ahead.tags.isdisjoint({"to_you", "to_me", "receiver", "determiner"})
    if size == 1:
        return False
    if is_han(words[at]):  # 26日前提交 holds no 前提, 好的话 holds 的话, and 行不用了 holds 不用了
        splits_a_verb = length == 2 and "verb" in following.tags and words[at] in "前后"
        hides_a_no = (
            not following.tags.isdisjoint({"withdrawal", "caveat", "unable"}) and not sense.tags & _DOUBTS
        )
        return splits_a_verb or hides_a_no or words[at + length - 1 : at + length + 1] == ["的", "话"]
    if following.calendar and "withdrawal" in sense.tags and length == 2:  # "the rate table this afternoon"
        return True
    return bool(following.tags & _DOUBTS) and not sense.tags & (_DOUBTS | {"courtesy"})
