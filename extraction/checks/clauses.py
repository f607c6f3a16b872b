"""Cuts a sentence into clauses, which is what the checks read."""

from collections.abc import Iterator
from typing import Literal

from extraction.checks.languages import Tag
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.checks.topics import keys

Joint = Literal["turn", "stop", "comma", "none"]

# Words that may come before a clause's subject.
_LEAD_IN: frozenset[Tag] = frozenset({
    "opener", "and", "so", "but", "yes", "no", "name", "thanks", "shift", "backchannel", "sequel", "quote",
})  # fmt: skip
_BEGINS_NOTHING: frozenset[Tag] = frozenset({*_LEAD_IN, "condition", "honorific", "hedge"})
_BEGINS: frozenset[Tag] = frozenset({
    "subject", "offer", "delivery", "so", "but", "condition", "describes", "shift", "asks",
})  # fmt: skip
# `_begins_clause` is true of no other term, so it is not asked.
_MAY_BEGIN: frozenset[Tag] = _BEGINS | {"pronoun", "to_you", "and", "request"}
_LONGEST = 120  # terms; no speech runs on so long, and a bound keeps every check linear
_CARRIED: tuple[Tag, ...] = ("opener", "and", "sequel")
_STARTS_PREDICATE: tuple[Tag, ...] = ("date", "adverb", "object_first", "verb", "hedge", "negation", "idle")


class Clause:
    def __init__(self, terms: list[Term], joint: Joint) -> None:
        self.terms = terms
        self.joint = joint  # what separates it from the clause before
        self.start, self.end = terms[0].start, terms[-1].end
        self.tags: frozenset[Tag] = frozenset().union(*[term.tags for term in terms])
        self.words = tuple([word for term in terms for word in term.words])
        self.is_han = is_han(max([term.words[0] for term in terms]))
        begins = _where_it_begins(terms)
        self.lead_in, self.body = terms[:begins], terms[begins:]
        self.keys = keys(terms)  # none where it names no thing, and so is about something already named
        self.turn = 0
        self.speaker: str | None = None
        self.sentence = 0
        self.place = 0  # in its sentence
        self.mark = ""  # the punctuation that ends its sentence, on the last clause

    @property
    def is_question(self) -> bool:
        return "?" in self.mark or "asks" in self.tags

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    def opens_with(self, *tags: Tag) -> bool:
        return bool(self.body) and self.body[0].means(*tags)

    def find(self, *tags: Tag) -> Term | None:
        return first(self.terms, *tags) if self.has(*tags) else None


def _where_it_begins(terms: list[Term]) -> int:
    for at, term in enumerate(terms):
        is_title = "honorific" in term.tags and first(terms[max(at - 1, 0) : at + 2], "name")
        denies = "no" in term.tags and any(
            other.names_something for other in terms[at + 1 : at + 2]
        )  # "no quote"
        if denies or (term.tags.isdisjoint(_LEAD_IN) and not is_title):
            return at
    return len(terms)


def cut(terms: list[Term], joint: Joint) -> Iterator[Clause]:
    """Cuts at commas and, since punctuation may be absent, wherever a new clause plainly begins."""
    held: list[Term] = []
    begun, terms = False, _without_asides(terms)
    for at, term in enumerate(terms):
        if "comma" in term.tags:
            if held and not _is_only_a_frame(held):
                yield Clause(held, joint)
                held, joint, begun = [], "comma", False
            continue
        if len(held) == _LONGEST:
            yield Clause(held, joint)
            held, joint, begun = [], "none", False
        if begun and term.tags & _MAY_BEGIN and _begins_clause(held, term, terms[at + 1 : at + 3]):
            end = len(held)
            while end > 1 and held[end - 1].means(*_CARRIED) and not held[end - 1].means("preposition"):
                end -= 1
            if end > 1 and term.means("self") and _dates_what_follows(held[end - 1], term):
                end -= 1
            yield Clause(held[:end], joint)
            held, joint, begun = held[end:], "none", False
        held.append(term)
        begun = begun or term.tags.isdisjoint(_BEGINS_NOTHING)
    if held:
        yield Clause(held, joint)


def _without_asides(terms: list[Term]) -> list[Term]:
    """So that "I will, however, send it" and "I'll, of course, send it" are one clause."""
    aside = {
        place
        for at in range(2, len(terms) - 2)
        if "comma" in terms[at].tags
        and terms[at - 1].means("will")
        and terms[at + 1].means("afterword", "adverb")
        and terms[at + 2].means("comma")
        and first(terms[at + 3 : at + 4], "verb")
        for place in range(at, at + 3)
    }
    return [term for at, term in enumerate(terms) if at not in aside] if aside else terms


def _dates_what_follows(term: Term, subject: Term) -> bool:
    """As in …在抛光10月23号我们送到 and "…i know today itself i will send it"."""
    return term.means("date") and (is_han(subject.words[0]) or term.parts[-1].means("adverb"))


def _is_only_a_frame(held: list[Term]) -> bool:
    """As 我周五 and 我周五把条款 are, before a pause for breath."""
    said = held[_where_it_begins(held) :]
    if len(said) < 2 or not said[0].means("self") or not said[0].means("will"):
        return False
    if first(said, "fronts_object"):
        has_its_verb = first(said[-2:], "verb", "to_you", "perfect") or first(said, "sends")
        return not has_its_verb and len(said) < 12
    return len(said) < 5 and all(term.means("date", "adverb") for term in said[1:])


def _begins_clause(held: list[Term], term: Term, ahead: list[Term]) -> bool:
    previous = held[-1]
    if "self" in term.tags and previous.means("adverb", "will"):
        return False
    if (
        "self" in term.tags
        and previous.means("date")
        and first(ahead[:1], "ongoing", "sends", "will")
        and not is_han(term.words[0])
    ):
        return _where_it_begins(held) < len(held) - 1  # "Tomorrow I'm ordering them" needs its day
    if is_han(term.words[0]):
        if term.means("subject"):
            follows_a_pause = term.start > previous.end + 2 and is_han(previous.words[0])  # …解决，呃，我…
            return (follows_a_pause or _ends_a_statement(held)) and first(
                ahead[:1], *_STARTS_PREDICATE
            ) is not None
        return term.means("so", "but", "shift") or (
            term.means("and") and not previous.means("subject", "fronts_object")
        )
    if "pronoun" in term.tags and previous.means("date") and ahead and not ahead[0].tags:
        return not term.means("determiner")  # "…this afternoon it expires in a week"
    if "to_you" in term.tags and previous.means("date") and first(ahead[:1], "unable", "auxiliary"):
        return True  # "…on thursday you won't need to drill"
    if "and" in term.tags:
        is_verb = (
            len(ahead) == 2 and ahead[0].means("verb") and ahead[1].means("determiner", "pronoun", "function")
        )
        return previous.means("date") or (is_verb and not previous.means("verb"))
    if "request" in term.tags:
        return len(term.words) > 1
    return not term.tags.isdisjoint(_BEGINS)


def _ends_a_statement(held: list[Term]) -> bool:
    """Whether what stands before 我 is a clause of its own, and not the topic of 报价单我明天发."""
    previous = held[-1]
    if previous.means("preposition", "object_first", "request") or "send" in previous.sense.acts:
        return previous.means("to_you") and len(held) > 2
    closed = previous.means("completes", "opener", "yes", "condition", "speech", "courtesy", "possessive")
    return (
        closed
        or len(held) > 14
        or first(held, "subject", "auxiliary", "negation", "unable", "hedge") is not None
    )
