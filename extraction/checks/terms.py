"""A sentence as terms: the longest phrases that the languages know, numbers, and the words between."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from extraction.checks.languages import Sense, Tag, lexicon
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


@dataclass(slots=True)
class _Token:
    word: str
    start: int
    end: int
    mark: Sense | None = None


def first(terms: Iterable[Term], *tags: Tag) -> Term | None:
    for term in terms:
        if not term.tags.isdisjoint(tags):
            return term
    return None


def read_terms(folded: str, start: int, end: int, names: Collection[tuple[str, ...]] = ()) -> list[Term]:
    tokens = _without_fillers(list(_tokens(folded, start, end)))
    words = [token.word for token in tokens]
    terms: list[Term] = []
    at = 0
    while at < len(tokens):
        length, sense, number = _read_at(words, at, names) if not tokens[at].mark else (1, _UNKNOWN, None)
        sense = tokens[at].mark or sense
        term = Term(
            tuple(words[at : at + length]), tokens[at].start, tokens[at + length - 1].end, sense, sense.tags
        )
        if number:
            term.number, term.ordinal = number.value, number.ordinal
        if not term.tags.isdisjoint(_ALSO_IN_NAMES) and _opens_the_object(terms):
            term.tags = frozenset({"plain"})
        elif "opens_condition" in term.tags:
            opens = not terms or terms[-1].means(*_BEFORE_A_CONDITION)
            term.tags = frozenset({"condition"} if opens else ())
        elif (
            "condition" in term.tags and terms and terms[-1].means("enquires") and term.means("interrogative")
        ):
            term.tags = frozenset({"function"})  # "I'll check if it ships" asks, and waits on nothing
        terms.append(term)
        at += length
    return terms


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
    words: list[str], at: int, names: Collection[tuple[str, ...]]
) -> tuple[int, Sense, Number | None]:
    word, known = words[at], lexicon()
    length, sense = _longest_phrase(words, at, len(words))
    if length > 1 and _swallows(words, at, length, sense):
        length, sense = _longest_phrase(words, at, at + length - 1)
    if word[0].isdigit() or word in known.numbers or word in known.ordinals or word in known.number_parts:
        number = read_number(words, at)
        if number and (number.length > length or sense is _UNKNOWN):
            return number.length, _NUMBER, number
        if number and number.length == length:
            return length, sense, number
    for size in (4, 3, 2, 1) if is_han(word) else (1,) if sense is _UNKNOWN else ():
        if (size > length or sense is _UNKNOWN) and tuple(words[at : at + size]) in names:
            return min(size, len(words) - at), _NAME, None
    if length == 1 and word.endswith("ing") and sense.tags <= {"letter"} and stem(word) in known.verb_stems:
        sense = replace(known.verb_stems[stem(word)], thing=sense.thing)
    return length, sense, None


def _longest_phrase(words: list[str], start: int, limit: int) -> tuple[int, Sense]:
    found, entries = (1, _UNKNOWN), lexicon().phrases
    for at in range(start, limit):
        entry = entries.get(words[at])
        if entry is None:
            break
        if entry.sense:
            found = (at - start + 1, entry.sense)
        entries = entry.then
    return found


def _tokens(folded: str, start: int, end: int) -> Iterator[_Token]:
    known = lexicon()
    for match in _TOKEN.finditer(folded, start, end):
        word, kind = match[0], match.lastgroup
        if kind is None and word not in known.spellings and "'" not in word:
            yield _Token(word, *match.span())
        elif kind is None:
            yield from (_Token(spelled, *match.span()) for spelled in known.spell_out(word))
        elif kind != "aside":
            yield _Token(word, *match.span(), _MARKS[kind])
        elif _is_gap(word[1:-1]):
            yield _Token(word, *match.span(), _MARKS["gap"])


def _is_gap(aside: str) -> bool:
    """Brackets hold a gap, or else a noise or a redacted value, which change nothing."""
    terms = read_terms(aside, 0, len(aside))
    return not terms or first(terms, "gap", "unheard") is not None or aside.endswith("?")


def _without_fillers(tokens: list[_Token]) -> list[_Token]:
    """Drops "um", and the commas on both sides of it, which end no clause."""
    fillers, comma = lexicon().fillers, _MARKS["comma"]
    kept: list[_Token] = []
    after_filler = False
    for token in tokens:
        if token.word in fillers:
            after_filler = True
            continue
        if after_filler and token.mark is comma and kept and kept[-1].mark is comma:
            kept.pop()
        else:
            kept.append(token)
        after_filler = False
    return kept


def _swallows(words: list[str], at: int, length: int, sense: Sense) -> bool:
    """Whether a phrase takes the first word of one that matters more: "will do" from "do my best"."""
    size, following = _longest_phrase(words, at + length - 1, len(words))
    if size == 1:
        return False
    if is_han(words[at]):  # 26日前提交 holds no 前提, 好的话 holds 的话, and 行不用了 holds 不用了
        splits_a_verb = length == 2 and "verb" in following.tags and words[at] in "前后"
        hides_a_no = (
            not following.tags.isdisjoint({"withdrawal", "caveat", "unable"}) and not sense.tags & _DOUBTS
        )
        return splits_a_verb or hides_a_no or words[at + length - 1 : at + length + 1] == ["的", "话"]
    return bool(following.tags & _DOUBTS) and not sense.tags & (_DOUBTS | {"courtesy"})
