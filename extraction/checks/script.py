"""A call prepared for reading. Sentences are parsed when first asked for, so a long call stays cheap."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

from extraction.call import Call
from extraction.checks.languages import Tag
from extraction.checks.people import People
from extraction.checks.spelling import HAN, fold, is_han
from extraction.checks.terms import Term, first, read_terms
from extraction.checks.times import with_times
from extraction.checks.topics import is_topical, keys
from extraction.verdicts import Span

Joint = Literal["turn", "stop", "comma", "none"]

_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "vs", "inc", "approx", r"[ap]\.m", r"e\.g", r"i\.e", "rs")
_MONTHS = ("jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{short}\.)" for short in (*_ABBREVIATIONS, *_MONTHS))
_SENTENCE_END = re.compile(
    rf"\n|[。!?][。!?\"') ]*+\n?|\.(?<!\.\.){_NOT_ABBREVIATED}(?:[\"')]*+(?: ++\n?|\n)|(?=[{HAN}]))"
)

# Words that may come before a clause's subject.
LEAD_IN: tuple[Tag, ...] = (
    "opener", "and", "so", "but", "yes", "no", "name", "thanks", "shift", "backchannel", "sequel", "quote",
)  # fmt: skip


@dataclass(eq=False)
class Clause:
    terms: list[Term]
    joint: Joint  # what separates it from the clause before
    turn: int = 0
    speaker: str | None = None
    sentence: int = 0
    place: int = 0  # in its sentence
    mark: str = ""  # the punctuation that ends its sentence, on the last clause

    @property
    def start(self) -> int:
        return self.terms[0].start

    @property
    def end(self) -> int:
        return self.terms[-1].end

    @property
    def is_han(self) -> bool:
        return any(is_han(term.words[0]) for term in self.terms)

    @cached_property
    def tags(self) -> frozenset[Tag]:
        return frozenset().union(*(term.tags for term in self.terms))

    @cached_property
    def keys(self) -> frozenset[str]:
        return keys(self.terms)

    @cached_property
    def body(self) -> list[Term]:
        """The clause without the words that lead into it."""
        for at, term in enumerate(self.terms):
            titled = at > 0 and term.means("honorific") and self.terms[at - 1].means("name")
            titles = term.means("honorific") and first(self.terms[at + 1 : at + 2], "name")
            if not (term.means(*LEAD_IN) or titled or titles):
                return self.terms[at:]
        return []

    @property
    def lead_in(self) -> list[Term]:
        return self.terms[: len(self.terms) - len(self.body)]

    @cached_property
    def is_bare(self) -> bool:
        """Whether it names no thing, so that it can only be about something already named."""
        return not any(map(is_topical, self.body))

    @property
    def is_question(self) -> bool:
        return "?" in self.mark or "asks" in self.tags

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    def find(self, *tags: Tag) -> Term | None:
        return first(self.terms, *tags) if self.has(*tags) else None


class Script:
    """Offsets here count through the whole call, with a line break after each turn."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.people = People(call)
        self.text = "".join(f"{turn.text}\n" for turn in call.turns)
        self.folded = "".join(f"{fold(turn.text)}\n" for turn in call.turns)
        self._turn_starts = [0, *accumulate(len(turn.text) + 1 for turn in call.turns)]
        self._sentence_starts = [0, *(end.end() for end in _SENTENCE_END.finditer(self.folded))]
        self._sentences: dict[int, list[Clause]] = {}

    def __iter__(self) -> Iterator[Clause]:
        for number in range(len(self._sentence_starts) - 1):
            yield from self.sentence(number)

    def read(self, text: str) -> list[Term]:
        """The terms of words from outside the call, such as a title."""
        return with_times(read_terms(fold(text), 0, len(text), self.people.name_words))

    def sentence(self, number: int) -> list[Clause]:
        if number not in self._sentences:
            self._sentences[number] = self._parse(number)
        return self._sentences[number]

    def clauses(self, start: int, end: int) -> list[Clause]:
        """Those that overlap a stretch of the call."""
        found = []
        for number in range(self._sentence_at(start), self._sentence_at(end - 1) + 1):
            sentence = self.sentence(number)
            at = bisect_right(sentence, start, key=lambda clause: clause.end)
            while at < len(sentence) and sentence[at].start < end:
                found.append(sentence[at])
                at += 1
        return found

    def after(self, clause: Clause) -> Iterator[Clause]:
        place = clause.place + 1
        for number in range(clause.sentence, len(self._sentence_starts) - 1):
            sentence = self.sentence(number)
            yield from (sentence[at] for at in range(place, len(sentence)))
            place = 0

    def before(self, clause: Clause) -> Iterator[Clause]:
        """Nearest first."""
        own = self.sentence(clause.sentence)
        yield from (own[at] for at in reversed(range(clause.place)))
        for number in reversed(range(clause.sentence)):
            yield from reversed(self.sentence(number))

    def matching(self, pattern: str, start: int) -> Iterator[Clause]:
        """The clauses from an offset on whose text has a pattern, found without parsing the others."""
        search = re.compile(pattern).search
        while found := search(self.folded, start):
            clauses = self.clauses(found.start(), found.end())
            yield from clauses
            start = max([found.end(), *(clause.end for clause in clauses)])

    def turn_at(self, offset: int) -> int:
        return bisect_right(self._turn_starts, offset) - 1

    def spans(self, start: int, end: int) -> list[Span]:
        """A stretch of the call, as one span for each turn that it touches."""
        spans = []
        for turn in range(self.turn_at(start), self.turn_at(end - 1) + 1):
            origin, limit = self._turn_starts[turn], self._turn_starts[turn + 1] - 1
            if max(start, origin) < min(end, limit):
                spans.append(Span(turn=turn, start=max(start, origin) - origin, end=min(end, limit) - origin))
        return spans

    def _sentence_at(self, offset: int) -> int:
        return bisect_right(self._sentence_starts, offset) - 1

    def _parse(self, number: int) -> list[Clause]:
        start, end = self._sentence_starts[number : number + 2]
        turn = self.turn_at(start)
        end -= self.folded[end - 1] == "\n"
        terms = with_times(read_terms(self.folded, start, end, self.people.name_words))
        clauses = list(_clauses(terms, "turn" if start == self._turn_starts[turn] else "stop"))
        for place, clause in enumerate(clauses):
            clause.turn, clause.speaker = turn, self.call.turns[turn].speaker
            clause.sentence, clause.place = number, place
        if clauses:
            clauses[-1].mark = self.folded[clauses[-1].end : end].strip(" ,;:—-")
        return clauses


def _clauses(terms: list[Term], joint: Joint) -> Iterator[Clause]:
    """Cuts at commas and, since punctuation may be absent, wherever a new clause plainly begins."""
    held: list[Term] = []
    begun = False
    for at, term in enumerate(terms):
        if "comma" in term.tags:
            if held:
                yield Clause(held, joint)
                held, joint, begun = [], "comma", False
            continue
        if begun and _begins_clause(held, term, terms[at + 1 : at + 3]):
            cut = len(held)
            while cut > 1 and held[cut - 1].means(*_CARRIED) and not held[cut - 1].means("preposition"):
                cut -= 1
            yield Clause(held[:cut], joint)
            held, joint, begun = held[cut:], "none", False
        held.append(term)
        begun = begun or not term.means(*LEAD_IN, "condition", "honorific")
    if held:
        yield Clause(held, joint)


_CARRIED: tuple[Tag, ...] = ("opener", "and", "sequel")
_STARTS_PREDICATE: tuple[Tag, ...] = ("date", "adverb", "object_first", "verb", "hedge", "negation", "idle")


def _begins_clause(held: list[Term], term: Term, ahead: list[Term]) -> bool:
    previous = held[-1]
    if not term.tags or (previous.means("adverb", "will") and term.means("self")):
        return False
    if is_han(term.words[0]):
        if term.means("subject"):
            return _ends_a_statement(held) and first(ahead[:1], *_STARTS_PREDICATE) is not None
        return term.means("so", "but", "shift") or (term.means("and") and not previous.means("subject"))
    if term.means("and"):
        is_verb = (
            len(ahead) == 2 and ahead[0].means("verb") and ahead[1].means("determiner", "pronoun", "function")
        )
        return previous.means("date") or (is_verb and not previous.means("verb"))
    if term.means("request"):
        return len(term.words) > 1
    return term.means("subject", "offer", "delivery", "so", "but", "condition", "describes", "shift", "asks")


def _ends_a_statement(held: list[Term]) -> bool:
    """Whether what stands before 我 is a clause of its own, and not the topic of 报价单我明天发."""
    previous = held[-1]
    if previous.means("preposition", "object_first", "request") or "send" in previous.sense.acts:
        return previous.means("to_you") and len(held) > 2
    closed = previous.means("completes", "opener", "yes", "condition", "speech", "courtesy")
    return (
        closed
        or len(held) > 14
        or first(held, "subject", "auxiliary", "negation", "unable", "hedge") is not None
    )
