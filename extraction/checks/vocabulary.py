"""The words of a call that a title or a message may draw on."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
from extraction.checks.spelling import fold, is_han, share_a_root, stem
from extraction.checks.terms import Term
from extraction.checks.topics import keys, things
from extraction.verdicts import Finding

_LINK = re.compile(
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+|(?<![\w-])[a-z0-9-]++\.[a-z]{2,}+\S*"
)


class Vocabulary:
    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = clauses
        terms = [term for clause in clauses for term in clause.terms]
        self.stems = {stem(word) for term in terms for word in term.words}
        self.things = things(terms)
        self._terms = terms

    def has_term(self, terms: list[Term], at: int) -> bool:
        term = terms[at]
        if term.number is not None:
            return any(part.number == term.number for said in self._terms for part in said.parts or [said])
        # Two meetings, or two kinds of access, are too often different things.
        if term.sense.thing in self.things - {"meeting", "sandbox"}:
            return True
        own = [word for part in term.parts if not part.means("determiner") for word in part.words]
        if all(stem(word) in self.stems for word in own or term.words):
            return True
        if is_han(term.words[0]):
            return (
                term.means("verb") and not term.means("concession") and not self.stems.isdisjoint(term.words)
            )
        return self._has_another_form(terms, at)

    def _has_another_form(self, terms: list[Term], at: int) -> bool:
        """As "application" is of "apply", and "check list" of "checklist"."""
        own = "".join(terms[at].words)
        joined = [terms[at - 1].words[-1] + own] if at else []
        joined += [own + other.words[0] for other in terms[at + 1 : at + 2]]
        return (
            any(stem(word) in self.stems for word in (own, *joined))
            or any(stem(a.words[-1] + b.words[0]) == stem(own) for a, b in pairwise(self._terms))
            or any(share_a_root(stem(own), said) for said in self.stems)
        )


def context(claim: Claim) -> list[Clause]:
    """The talk close by, less what is refused or is a promise of its own."""
    script, own = claim.script, claim.clauses[0]
    before = islice(script.before(own, turns=6), 16)
    after = islice(script.after(claim.clauses[-1], turns=2), 8)
    found = [clause for clause in (*before, *after, *claim.quoted) if not clause.has("withdrawal")]
    return [clause for clause in found if clause.keys & own.keys or not _is_another_promise(claim, clause)]


def own_object(claim: Claim) -> frozenset[str]:
    verb = claim.commitment.verb if claim.commitment else None
    return keys(term for term in claim.terms if term is not verb)


def is_its_day(claim: Claim, term: Term) -> bool:
    started_at = claim.script.call.started_at
    return term.means("date", "period") and any(
        resolve(time, started_at) == resolve(term, started_at) != resolve(term, None) for time in claim.times
    )


def links(claim: Claim, text: str) -> Iterator[Finding]:
    for link in _LINK.finditer(fold(text)):
        if link[0].rstrip(".,)") not in claim.script.folded:
            words = text[link.start() : link.end()][:200]
            message = phrase("The link or address “%(words)s” is not in the call.", words=words)
            yield claim.finding("title_unsupported", message)
            return


def _is_another_promise(claim: Claim, clause: Clause) -> bool:
    found = commitment_in(claim.script, clause)
    return found is not None and found.kind == "promise" and bool(own_object(claim)) and bool(clause.keys)
