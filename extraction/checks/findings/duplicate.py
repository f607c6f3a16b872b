"""One promise is one action, however often it was said."""

from collections.abc import Iterator, Sequence

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.terms import Term
from extraction.checks.topics import acts, keys, things
from extraction.verdicts import Finding


def check(claim: Claim, earlier: Sequence[Claim]) -> Iterator[Finding]:
    for other in earlier:
        if _is_the_same(claim, other):
            message = phrase(
                "An earlier action covers the same promise: “%(words)s”", words=other.words(other.clauses[0])
            )
            yield claim.finding("duplicate", message, other.clauses[0])


def same_thing(one: list[Term], other: list[Term]) -> bool:
    """Whether two titles ask for the same act on the same thing."""
    ours, theirs = (keys(term for term in title if term is not _verb(title)) for title in (one, other))
    verbs = [acts([verb]) for title in (one, other) if (verb := _verb(title))]
    if len(verbs) == 2 and not verbs[0] & verbs[1] and not all(verb & {"send", "prepare"} for verb in verbs):
        return False
    if not ours or not theirs:
        return ours == theirs and [t.words for t in one if t.means("name")] == [
            t.words for t in other if t.means("name")
        ]
    if ours <= theirs or theirs <= ours:
        return True
    rest = [
        keys(term for term in title if not term.sense.thing and term is not _verb(title))
        for title in (one, other)
    ]
    if things(one) & things(other) and (rest[0] <= rest[1] or rest[1] <= rest[0]):
        return True
    return len(ours & theirs) / len(ours | theirs) >= 0.6


def _verb(title: list[Term]) -> Term | None:
    verbs = [term for term in title if term.means("verb")]
    if title and title[0].means("object_first") and len(verbs) > 1:
        return next((verb for verb in reversed(verbs) if "send" in verb.sense.acts), verbs[-1])
    return verbs[0] if verbs else None


def _is_the_same(claim: Claim, other: Claim) -> bool:
    if claim.speaker != other.speaker:
        return False
    if claim.commitment and other.commitment and _source(claim) & _source(other):
        return (
            bool(claim.topic & other.topic)
            and same_thing(claim.wording, other.wording)
            or not _splits(claim, other)
        )
    return same_thing(claim.wording, other.wording)


def _source(claim: Claim) -> set[object]:
    return {*claim.clauses, *([claim.request.clause] if claim.request else [])}


def _splits(claim: Claim, other: Claim) -> bool:
    """Whether each title takes its own thing from one sentence: "the quote and the contract"."""
    said = keys([*claim.terms, *other.terms])
    listed = (
        any(term.means("adds", "and") for term in (*claim.terms, *other.terms))
        or claim.clauses != other.clauses
    )
    return listed and bool((claim.topic - other.topic) & said) and bool((other.topic - claim.topic) & said)
