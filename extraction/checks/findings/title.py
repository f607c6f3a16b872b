"""A title may name only what the call does, and must be about this commitment."""

from collections.abc import Iterator
from itertools import islice, pairwise

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.languages import Tag
from extraction.checks.spelling import is_han, stem
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, is_topical, keys, things
from extraction.checks.vocabulary import Vocabulary, context, is_its_day, links, own_object
from extraction.verdicts import Finding

# Acts that a title may put for one another: whoever drafts a quote for a buyer also sends it.
_ALIKE = [
    {"send", "prepare", "revise"},
    {"schedule", "meet"},
    {"send", "contact"},
    {"provision", "prepare"},
    {"meet", "review"},
]
_ROUTINE = {"send", "prepare", "revise", "schedule", "provision", "contact", "handle", "meet", "review"}
_MAKES_NO_CLAIM: tuple[Tag, ...] = (
    "function", "determiner", "preposition", "pronoun", "and", "auxiliary", "relative", "adverb",
    "possessive", "object_first", "to_you", "to_me", "name", "party", "honorific", "generic", "comma",
    "quote",
)  # fmt: skip


def check(claim: Claim, title: str) -> Iterator[Finding]:
    yield from links(claim, title)
    own = Vocabulary([*claim.clauses, *([claim.request.clause] if claim.request else [])])
    is_all_own = all(
        own.has_term(claim.wording, at) for at, term in enumerate(claim.wording) if is_topical(term)
    )
    near = own if is_all_own else Vocabulary([*own.clauses, *context(claim)])
    added = False
    for at, term in enumerate(claim.wording):
        # What follows "and" or "with" is a second thing, which the promise itself has to name.
        added = term.means("adds") or (added and not own.has_term(claim.wording, at))
        is_strict = (added or term.number is not None) and bool(own_object(claim))
        source = own if is_strict else near
        if (
            not _is_free(claim, term, at)
            and not source.has_term(claim.wording, at)
            and not is_its_day(claim, term)
            and not _completes_a_word(claim, source, at)
        ):
            message = phrase(
                "“%(words)s” was not part of what was said here.", words=_unsaid(title, claim, at, source)
            )
            yield claim.finding("title_unsupported", message)
            return
    if not _is_about_it(claim, own) or _names_its_neighbour(claim, own, near) or _swaps_the_receiver(claim):
        message = phrase(
            "The words “%(words)s” are about something else.", words=claim.words(claim.clauses[0])
        )
        yield claim.finding("title_unsupported", message)


def _is_free(claim: Claim, term: Term, at: int) -> bool:
    if term.means("verb") and (at == 0 or claim.wording[at - 1].means("and") or is_han(term.words[0])):
        allowed = claim.acts.union(*(group for group in _ALIKE if group & claim.acts))
        if at and "contact" in term.sense.acts and not term.sense.thing:
            return True  # "…and tell Tom"
        if not claim.acts - {"handle"}:
            allowed |= _ROUTINE  # "I'll see to it", or a verb that the checks do not know
        elif "handle" in claim.acts and claim.clauses[-1].has("to_you"):
            allowed |= {"send"}
        if term.sense.acts & allowed and (not term.sense.thing or at == 0):
            return True
    if at and term.words in claim.script.people.name_words and not is_han(term.words[0]):
        return True  # Grant, Bill and Mark are also verbs
    return term.means(*_MAKES_NO_CLAIM) and not term.means("negation")


def _completes_a_word(claim: Claim, source: Vocabulary, at: int) -> bool:
    """One character beside those that were said, as written Chinese adds 取 to a spoken 调."""
    term = claim.wording[at]
    if len(term.words) > 1 or not is_han(term.words[0]) or term.means("number", "negation", "concession"):
        return False
    beside = [n for n in (at - 1, at + 1) if 0 <= n < len(claim.wording)]
    return all(source.has_term(claim.wording, n) or _is_free(claim, claim.wording[n], n) for n in beside)


def _is_about_it(claim: Claim, own: Vocabulary) -> bool:
    """The title names the commitment's own thing or, where that is "it", the last thing named."""
    named = frozenset().union(*(clause.keys for clause in own.clauses))
    if claim.commitment is None or claim.topic & named or things(claim.wording) & own.things:
        return True
    ending = [word for term in claim.wording for word in term.words][-2:]
    if all(map(is_han, ending)) and "".join(ending) in "".join(
        word for term in claim.terms for word in term.words
    ):
        return True  # a name such as 地磅, half of which is a particle
    if not keys(claim.wording[1:] if first(claim.wording[:1], "verb") else claim.wording):
        return not own_object(claim) and bool(acts(claim.wording) & claim.acts)
    if own_object(claim) and not first(claim.commitment.rest[:3], "pronoun"):
        return False
    recent = [clause for clause in islice(claim.script.before(claim.clauses[0]), 10) if clause.keys]
    return any(clause.keys & claim.topic for clause in recent[:3])


def _names_its_neighbour(claim: Claim, own: Vocabulary, near: Vocabulary) -> bool:
    """As "the security report" does, where the usage report was promised and security only came up."""
    spoken = [pair for clause in own.clauses for pair in _compounds(clause.terms)]
    known = {pair for clause in near.clauses for pair in _compounds(clause.terms)}
    titled = {stem(word) for term in claim.wording for word in term.words}
    return any(
        head == same and other not in titled
        for kind, head in _compounds(claim.wording[1:])
        if kind not in own.stems and (kind, head) not in known
        for other, same in spoken
    )


def _compounds(terms: list[Term]) -> Iterator[tuple[str, str]]:
    for kind, head in pairwise(terms):
        if is_topical(kind) and is_topical(head) and not kind.means("generic") and not is_han(kind.words[0]):
            yield stem(kind.words[-1]), stem(head.words[0])


def _swaps_the_receiver(claim: Claim) -> bool:
    """As "Send it to Priya" does for "I'll send it to Joel"."""
    rest = claim.commitment.rest if claim.commitment else []
    titled, spoken = (
        {person for term in terms if term.means("name") for person in claim.script.people.called(term)}
        for terms in (claim.wording, [name for to, name in pairwise(rest) if to.means("receiver")])
    )
    titled -= {claim.script.people.speaking_as(claim.speaker)}
    return bool(titled and spoken) and not titled & spoken and not first(rest, "to_you", "to_me")


def _unsaid(title: str, claim: Claim, at: int, source: Vocabulary) -> str:
    end = at
    while (
        end + 1 < len(claim.wording)
        and claim.wording[end + 1].names_something
        and not source.has_term(claim.wording, end + 1)
    ):
        end += 1
    if at > 1 and claim.wording[at].number is not None and is_topical(claim.wording[at - 1]):
        at -= 1  # "SOC 3" says more than "3"
    return title[claim.wording[at].start : claim.wording[end].end]
