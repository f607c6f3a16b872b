"""Where a call names a claim's thing again, however far from the claim."""

from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise
from typing import Literal

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.languages import lexicon
from extraction.checks.script import Script
from extraction.checks.spelling import is_han, share_a_root
from extraction.checks.terms import Term
from extraction.checks.topics import is_topical, keys, things

# plain: "the report", for "Send the usage report". loose: "reports", "the usage", or its day.
Mention = Literal["plain", "loose"]

_MAX_MENTIONS = 400
_MAX_NAMES = 16  # in a clause
_FAR = 5  # turns
_RARE = 3  # times in a call
_BESIDE = 20  # characters
_SHORT_WORD = 4  # letters


def mention_in(claim: Claim, clause: Clause) -> Mention | None:
    if _forbids_the_act(claim, clause):
        return "plain"
    if clause.keys & claim.topic or things(clause.terms) & claim.things:
        if clause.is_han:
            return "plain"
        if found := [
            mention for name in islice(_names(clause), _MAX_NAMES) if (mention := _naming(claim, *name))
        ]:
            return "plain" if "plain" in found else "loose"
    is_its_day = clause.has("date") and bool(_days(clause.terms) & _days(claim.times))
    return "loose" if is_its_day or clause.has("earlier") else None


def is_far(claim: Claim, clause: Clause) -> bool:
    return clause.turn > claim.clauses[-1].turn + _FAR


def is_in_passing(claim: Claim, clause: Clause) -> bool:
    """Far from the claim, one of its words among several of another subject: "we can't see the numbers"."""
    if not is_far(claim, clause) or clause.has("withdrawal", "handover", "earlier"):
        return False
    ours, others = clause.keys & claim.topic, clause.keys - claim.said
    if clause.is_han or len(ours) > 1:
        return False
    if claim.is_bystanders(clause):
        return len(others) > 1 or not ours & claim.heads or not clause.has("negation", "unable", "caveat")
    return not ours and len(others) > 1 and not clause.has("date")


def clauses_with_its_words(claim: Claim) -> list[Clause]:
    """Searches the text itself, so that only the sentences that could matter are parsed."""
    script, own = claim.script, claim.clauses[0]
    offsets = {at for needle in _needles(claim) for at in _telling(script, *needle)} | _by_lesser_words(claim)
    offsets.update(*map(script.offsets_of, _pointers(claim)))
    ours = [
        at
        for at in sorted(offsets)[-_MAX_MENTIONS:]
        if at > own.end or script.call.turns[script.turn_at(at)].speaker == claim.speaker
    ]
    return list(dict.fromkeys(clause for at in ours for clause in script.clauses(at, at + 1)))


def _telling(script: Script, word: str, ending: int) -> list[int]:
    """A word that the call keeps using is read only after "the", or beside a withdrawal."""
    offsets = script.offsets_of(word, ending)[-_MAX_MENTIONS:]
    if len(offsets) <= _RARE or is_han(word):
        return offsets
    return [
        at
        for at in offsets
        if script.may_have("definite", max(at - _BESIDE, 0), at)
        or script.may_have("withdrawal", max(at - _BESIDE, 0), at + 2 * _BESIDE)
    ]


def _by_lesser_words(claim: Claim) -> set[int]:
    """The title's other words count where they are rare, dropped, or side by side as in "the pen test"."""
    script = claim.script
    found = [script.offsets_of(*_needle(key)) for key in claim.topic - claim.heads if len(key) > 1]
    rare = {at for offsets in found if len(offsets) <= _RARE for at in offsets}
    every = sorted(chain(*found))[-_MAX_MENTIONS:]
    later = (at for at in every if at > claim.clauses[0].end)
    dropped = {at for at in later if script.may_have("drops", max(at - _BESIDE, 0), at)}
    return rare | dropped | {at for at, following in pairwise(every) if following - at < _BESIDE}


def _names(clause: Clause) -> Iterator[tuple[Term | None, list[Term]]]:
    """Each run of words that name something, with the word before it."""
    before = None
    for topical, group in groupby(
        clause.terms, key=lambda term: is_topical(term) or term.means("possessive")
    ):
        run = list(group)
        if topical:
            yield before, run
        before = run[-1]


def _naming(claim: Claim, before: Term | None, run: list[Term]) -> Mention | None:
    """The usage report is named in "the report slipped", and not in "the audit report"."""
    ours = [
        at for at, term in enumerate(run) if keys([term]) & claim.topic or term.sense.thing in claim.things
    ]
    if not ours:
        return None
    is_qualified = any(
        not term.means("verb", "generic") and not _is_ours(claim, term) for term in run[: ours[0]]
    )
    if is_qualified and len(ours) == 1:
        return None
    word = run[ours[-1]]
    is_its_name = bool(keys([word]) & claim.heads) or len(claim.script.offsets_of(word.words[0])) <= _RARE
    is_definite = before is not None and before.means("definite")
    return "plain" if len(ours) > 1 or (is_definite and is_its_name) else "loose"


def _is_ours(claim: Claim, term: Term) -> bool:
    return any(key == said or share_a_root(key, said) for key in keys([term]) for said in claim.said)


def _forbids_the_act(claim: Claim, clause: Clause) -> bool:
    """As "don't send anything" and 别发了 do."""
    if not clause.has("negation", "withdrawal") or clause.keys or clause.has("past", "it_is"):
        return False
    return "send" in claim.acts and clause.has("sends") and (clause.is_han or not clause.has("done"))


def _days(terms: list[Term]) -> set[tuple[str, ...]]:
    return {
        part.words
        for term in terms
        for part in term.parts
        if (part.ordinal and len(term.parts) > 1)
        or any(
            meaning.startswith("weekday") or meaning == "tomorrow" for meaning in part.sense.calendar or ()
        )
    }


def _needles(claim: Claim) -> Iterator[tuple[str, int]]:
    """Each with the number of letters that may follow it."""
    yield from ((name, 0) for thing in claim.things for name in lexicon().things[thing])
    yield from (_needle(key) for key in claim.topic if key in claim.heads or is_han(key))


def _pointers(claim: Claim) -> set[str]:
    """What can point at a promise without naming its thing: its day, "what I promised", "don't send"."""
    return lexicon().pointers | {("" if is_han(day[0]) else " ").join(day) for day in _days(claim.times)}


def _needle(key: str) -> tuple[str, int]:
    """A stem, cut so that it is found in "authorize" and "policies" too."""
    return (key.removesuffix("y").removesuffix("is"), 8) if len(key) > _SHORT_WORD else (key, len("ments"))
