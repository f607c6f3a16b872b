"""One promise is one action, however often it was said."""

from collections.abc import Iterator, Sequence

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.terms import Term
from extraction.checks.topics import keys, things
from extraction.verdicts import Finding

_MOSTLY = 0.6  # of two titles' words


def check(claim: Claim, earlier: Sequence[Claim]) -> Iterator[Finding]:
    for other in earlier:
        if _is_the_same(claim, other):
            message = phrase(
                "An earlier action covers the same promise: “%(words)s”", words=other.words(other.clauses[0])
            )
            yield claim.finding("duplicate", message, other.clauses[0])


def same_thing(one: list[Term], other: list[Term]) -> bool:
    """Whether two titles ask for the same act on the same thing."""
    verbs = _verb(one), _verb(other)
    if verbs[0] and verbs[1] and not _are_alike(verbs[0].sense.acts, verbs[1].sense.acts):
        return False
    objects = [
        [term for term in title if term is not verb] for title, verb in zip((one, other), verbs, strict=True)
    ]
    ours, theirs = map(keys, objects)
    if not ours or not theirs:
        names = [[term.words for term in title if term.means("name")] for title in (one, other)]
        return ours == theirs and names[0] == names[1]
    if ours <= theirs or theirs <= ours or len(ours & theirs) / len(ours | theirs) >= _MOSTLY:
        return True
    if not things(one) & things(other):
        return False
    ours, theirs = (keys(term for term in terms if not term.sense.thing) for terms in objects)
    return ours <= theirs or theirs <= ours


def _are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one & other) or all(act & {"send", "prepare"} for act in (one, other))


def _verb(title: list[Term]) -> Term | None:
    verbs = [term for term in title if term.means("verb")]
    if title and title[0].means("object_first") and len(verbs) > 1:
        return next((verb for verb in reversed(verbs) if "send" in verb.sense.acts), verbs[-1])
    return verbs[0] if verbs else None


def _is_the_same(claim: Claim, other: Claim) -> bool:
    if claim.speaker != other.speaker:
        return False
    if claim.commitment and other.commitment and _source(claim) & _source(other):
        is_alike = bool(claim.topic & other.topic) and same_thing(claim.wording, other.wording)
        return is_alike or not _splits(claim, other)
    if _is_a_recap(claim, other):
        return True
    return bool(claim.topic & other.topic or claim.things & other.things or not claim.topic) and same_thing(
        claim.wording, other.wording
    )


def _is_a_recap(claim: Claim, other: Claim) -> bool:
    """However it is titled, the later promise names nothing that the earlier one does not."""
    if not claim.commitment or not other.commitment or not _are_alike(claim.acts, other.acts):
        return False
    earlier, later = sorted((claim, other), key=lambda each: each.clauses[0].start)
    named = later.named
    shared = named & earlier.named
    is_later = later.clauses[0].turn > earlier.clauses[0].turn + 1
    return (
        bool(shared)
        and earlier.days == later.days
        and (shared == named or (is_later and bool(later.days) and later.clauses[0].is_han))
    )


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
