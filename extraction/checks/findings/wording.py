"""A title, subject or body may name only what the call does, and must be about this commitment."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
from extraction.checks.spelling import fold, is_han, stem
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, is_topical, keys, things
from extraction.verdicts import Finding

_LINK = re.compile(
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+|(?<![\w-])[a-z0-9-]++\.[a-z]{2,}+\S*"
)

# Acts that a title may put for one another: whoever drafts a quote for a buyer also sends it.
_ALIKE = [{"send", "prepare", "revise"}, {"schedule", "meet"}, {"send", "contact"}, {"provision", "prepare"}]
_MAKES_NO_CLAIM = ("function", "determiner", "preposition", "pronoun", "and", "name", "party", "honorific",
                   "comma", "quote", "possessive", "object_first", "to_you", "to_me", "adverb", "generic")  # fmt: skip


def check_title(claim: Claim, title: str) -> Iterator[Finding]:
    yield from _links(claim, title)
    own = _Vocabulary([*claim.clauses, *([claim.request.clause] if claim.request else [])])
    is_all_own = all(
        own.has_term(claim.wording, at) for at, term in enumerate(claim.wording) if is_topical(term)
    )
    near = own if is_all_own else _Vocabulary([*own.clauses, *_context(claim)])
    added = False
    for at, term in enumerate(claim.wording):
        added = (added or term.means("adds")) and not own.has_term(claim.wording, at) or term.means("adds")
        source = own if added or term.number is not None else near
        if (
            not _is_free(claim, term, at)
            and not source.has_term(claim.wording, at)
            and not _is_its_day(claim, term)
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


def check_message(claim: Claim, text: str) -> Iterator[Finding]:
    """An e-mail may draw on the whole call, and on the usual words of a letter."""
    yield from _links(claim, text)
    terms = claim.script.read(text)
    near = _Vocabulary([*claim.clauses, *_context(claim)])
    for at, term in enumerate(terms):
        if near.has_term(terms, at) or _is_its_day(claim, term):
            continue
        is_figure = term.means("number", "date", "period") and not any(
            p.sense.calendar == ("today",) for p in term.parts
        )
        is_new = term.names_something and not term.means(
            "letter", "party", "honorific", "period", "idle", "generic"
        )
        if is_figure or (is_new and "send" not in term.sense.acts and not _is_in_the_call(claim, terms, at)):
            message = phrase(
                "The message mentions “%(words)s”, and the call does not.", words=text[term.start : term.end]
            )
            yield claim.finding("title_unsupported", message)
            return


class _Vocabulary:
    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = clauses
        terms = [term for clause in clauses for term in clause.terms]
        self.stems = {stem(word) for term in terms for word in term.words}
        self.stems |= {stem(a.words[-1] + b.words[0]) for a, b in zip(terms, terms[1:], strict=False)}
        self.numbers = {part.number for term in terms for part in term.parts or [term]}
        self.things = things(terms)

    def has_term(self, terms: list[Term], at: int) -> bool:
        term = terms[at]
        if term.number is not None:
            return term.number in self.numbers
        if term.sense.thing in self.things - {"meeting", "sandbox"}:
            return True
        if all(stem(word) in self.stems for word in term.words):
            return True
        neighbours = [terms[at - 1].words[-1] + term.words[0]] if at else []
        neighbours += [term.words[-1] + other.words[0] for other in terms[at + 1 : at + 2]]
        return not is_han(term.words[0]) and any(stem(joined) in self.stems for joined in neighbours)


def _context(claim: Claim) -> list[Clause]:
    """The talk that a title may take words from: close by, and neither refused nor a promise of its own."""
    script, own = claim.script, claim.clauses[0]
    before = islice(script.before(own, turns=6), 16)
    after = islice(script.after(claim.clauses[-1], turns=2), 8)
    found = [clause for clause in (*before, *after, *claim.quoted) if not clause.has("withdrawal")]
    return [clause for clause in found if clause.keys & own.keys or not _is_another_promise(claim, clause)]


def _is_another_promise(claim: Claim, clause: Clause) -> bool:
    found = commitment_in(claim.script, clause)
    return found is not None and found.kind == "promise" and bool(_own_object(claim)) and bool(clause.keys)


def _is_free(claim: Claim, term: Term, at: int) -> bool:
    if term.means("verb") and (at == 0 or claim.wording[at - 1].means("and") or is_han(term.words[0])):
        allowed = claim.acts.union(*(group for group in _ALIKE if group & claim.acts))
        if (
            term.sense.acts & allowed
            and (not term.sense.thing or at == 0)
            or "handle" in claim.acts
            and at == 0
        ):
            return True
    return first([term], *_MAKES_NO_CLAIM) is not None and not term.means("negation")


def _is_its_day(claim: Claim, term: Term) -> bool:
    started_at = claim.script.call.started_at
    return term.means("date") and any(
        resolve(time, started_at) == resolve(term, started_at) != resolve(term, None) for time in claim.times
    )


def _own_object(claim: Claim) -> frozenset[str]:
    verb = claim.commitment.verb if claim.commitment else None
    return keys(term for term in claim.terms if term is not verb)


def _is_about_it(claim: Claim, own: _Vocabulary) -> bool:
    """The title names the commitment's own thing or, where that is "it", the last thing named."""
    named = frozenset().union(*(clause.keys for clause in own.clauses))
    if claim.commitment is None or claim.topic & named or things(claim.wording) & own.things:
        return True
    if not keys(claim.wording[1:] if first(claim.wording[:1], "verb") else claim.wording):
        return not _own_object(claim) and bool(acts(claim.wording) & claim.acts)
    if _own_object(claim) and not first(claim.commitment.rest[:3], "pronoun"):
        return False
    recent = [clause for clause in islice(claim.script.before(claim.clauses[0]), 10) if clause.keys]
    return any(clause.keys & claim.topic for clause in recent[:3])


def _names_its_neighbour(claim: Claim, own: _Vocabulary, near: _Vocabulary) -> bool:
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
        {
            person
            for term in terms
            if term.means("name")
            for person in claim.script.people.named(" ".join(term.words))
        }
        for terms in (claim.wording, [name for to, name in pairwise(rest) if to.means("receiver")])
    )
    titled.discard(claim.script.people.speaking_as(claim.speaker))
    return bool(titled and spoken) and not titled & spoken and not first(rest, "to_you", "to_me")


def _unsaid(title: str, claim: Claim, at: int, source: _Vocabulary) -> str:
    end = at
    while (
        end + 1 < len(claim.wording)
        and claim.wording[end + 1].names_something
        and not source.has_term(claim.wording, end + 1)
    ):
        end += 1
    return title[claim.wording[at].start : claim.wording[end].end]


def _is_in_the_call(claim: Claim, terms: list[Term], at: int) -> bool:
    words, folded = terms[at].words, claim.script.folded
    if not is_han(words[0]):
        return all(re.search(rf"{re.escape(stem(word).removesuffix('y'))}", folded) for word in words)
    if len(words) > 1:
        return "".join(words) in folded
    pairs = [terms[at - 1].words[-1] + words[0]] if at else []
    pairs += [words[0] + other.words[0] for other in terms[at + 1 : at + 2]]
    return any(pair in folded for pair in pairs)


def _links(claim: Claim, text: str) -> Iterator[Finding]:
    for link in _LINK.finditer(fold(text)):
        if link[0].rstrip(".,)") not in claim.script.folded:
            message = phrase(
                "The link or address “%(words)s” is not in the call.",
                words=text[link.start() : link.end()][:200],
            )
            yield claim.finding("title_unsupported", message)
            return
