"""A call prepared for reading. Sentences are parsed when first asked for, so a long call stays cheap."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from extraction.call import Call
from extraction.checks.clauses import Clause, cut
from extraction.checks.concordance import Concordance
from extraction.checks.deadlines import Deadline, resolve
from extraction.checks.languages import Tag, lexicon
from extraction.checks.people import People
from extraction.checks.spelling import HAN, WORDS, fold
from extraction.checks.terms import Term, read_terms
from extraction.checks.times import with_times
from extraction.verdicts import Span

if TYPE_CHECKING:
    from extraction.checks.commitments import Commitment

_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "vs", "inc", "approx", "a.m", "p.m", "e.g", "i.e", "rs")
_MONTHS = ("jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec")
_NOT_ABBREVIATED = "".join(
    rf"(?<!\b(?:{'|'.join(map(re.escape, alike))})\.)"  # a look behind has one length
    for _, alike in groupby(sorted((*_ABBREVIATIONS, *_MONTHS), key=len), key=len)
)
# It opens with a set of characters, which lets the search skip ahead.
_SENTENCE_END = re.compile(
    r"[\n。!?.](?:(?<=\n)|(?<!\.)[。!?\"') ]*+\n?"
    rf"|(?<!\.\.){_NOT_ABBREVIATED}(?:[\"')]*+(?: ++\n?|\n)|(?=[{HAN}])))"
)
_ANY_TURNS = 1_000
_A_LONG_SENTENCE = 2_000  # characters
_PUNCTUATION = re.compile(r"[.!?]\s|[。!?]")


class Script:
    """Offsets here count through the whole call, with a line break after each turn."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.people = People(call)
        texts = [turn.text for turn in call.turns]
        self.text = "\n".join([*texts, ""])
        self.folded = "\n".join([*map(fold, texts), ""])
        self._turn_starts = [0, *accumulate([len(text) + 1 for text in texts])]
        self._sentence_starts = [0, *map(re.Match.end, _SENTENCE_END.finditer(self.folded))]
        self._sentences: dict[int, list[Clause]] = {}
        self._offsets: dict[tuple[str, int], list[int]] = {}
        self.commitments: dict[Clause, Commitment | None] = {}  # of the clauses read so far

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

    def after(self, clause: Clause, turns: int = _ANY_TURNS) -> Iterator[Clause]:
        """To the end of the turn so many turns on."""
        place = clause.place + 1
        limit = self._turn_starts[min(clause.turn + turns + 1, len(self.call.turns))]
        for number in range(clause.sentence, self._sentence_at(limit - 1) + 1):
            sentence = self.sentence(number)
            for at in range(place, len(sentence)):
                yield sentence[at]
            place = 0

    def before(self, clause: Clause, turns: int = _ANY_TURNS) -> Iterator[Clause]:
        """Nearest first, to the start of the turn so many turns back."""
        own = self.sentence(clause.sentence)
        for at in reversed(range(clause.place)):
            yield own[at]
        limit = self._turn_starts[max(clause.turn - turns, 0)]
        for number in reversed(range(self._sentence_at(limit), clause.sentence)):
            yield from reversed(self.sentence(number))

    def matching(self, pattern: str, start: int) -> Iterator[Clause]:
        """The clauses from an offset on whose text has a pattern, found without parsing the others."""
        search = re.compile(pattern).search
        while found := search(self.folded, start):
            clauses = self.clauses(found.start(), found.end())
            yield from clauses
            start = max([found.end(), *(clause.end for clause in clauses)])

    def offsets_of(self, word: str, ending: int = 0) -> list[int]:
        """Where a word stands in the call, with an ending of up to so many letters."""
        if (word, ending) not in self._offsets:
            self._offsets[word, ending] = self._concordance.offsets_of(word, ending)
        return self._offsets[word, ending]

    def may_have(self, tag: Tag, start: int, end: int) -> bool:
        """Whether a stretch could hold a phrase with a tag, which saves parsing the many that could not."""
        said = WORDS.findall(self.folded[start:end])
        endings = lexicon().endings[tag]
        return not (endings.isdisjoint(said) and endings.isdisjoint(map(" ".join, pairwise(said))))

    def days_in(self, terms: Iterable[Term]) -> set[Deadline]:
        return {resolve(term, self.call.started_at) for term in terms if term.means("date")}

    def start_of(self, turn: int) -> int:
        return self._turn_starts[min(max(turn, 0), len(self.call.turns))]

    def is_punctuated(self, turn: int) -> bool:
        start, end = self._turn_starts[turn : turn + 2]
        return _PUNCTUATION.search(self.folded, start, min(end, start + _A_LONG_SENTENCE)) is not None

    def is_an_afterword(self, clause: Clause) -> bool:
        """As the end of "I'll send the schedule, though" is."""
        return (
            len(clause.terms) == 1
            and clause.has("afterword")
            and self.sentence(clause.sentence)[-1] is clause
        )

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

    @cached_property
    def _concordance(self) -> Concordance:
        return Concordance(self.folded)

    def _sentence_at(self, offset: int) -> int:
        return bisect_right(self._sentence_starts, offset) - 1

    def _parse(self, number: int) -> list[Clause]:
        start, end = self._sentence_starts[number : number + 2]
        turn = self.turn_at(start)
        end -= self.folded[end - 1] == "\n"
        terms = with_times(read_terms(self.folded, start, end, self.people.name_words))
        clauses = list(cut(terms, "turn" if start == self._turn_starts[turn] else "stop"))
        for place, clause in enumerate(clauses):
            clause.turn, clause.speaker = turn, self.call.turns[turn].speaker
            clause.sentence, clause.place = number, place
        if clauses:
            clauses[-1].mark = self.folded[clauses[-1].end : end].strip(" ,;:—-")
        return clauses
