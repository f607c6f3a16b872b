"""The words before a claim that may govern it: its condition, its hedge or its "he said"."""

from collections.abc import Iterator
from itertools import islice, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.languages import Tag
from extraction.checks.terms import first
from extraction.checks.topics import is_topical, keys

# The first govern a promise across a whole thought, and the second do not.
_REACH_FAR: tuple[Tag, ...] = ("condition", "speech", "citation", "pretence", "caveat", "withdrawal")
_REACH_NEAR: tuple[Tag, ...] = ("negation", "unable", "past", "hedge", "habit")


def leading_to(claim: Claim) -> Iterator[Clause]:
    head = claim.commitment.head if claim.commitment else claim.clauses[0]
    if head not in claim.clauses:
        yield head
    yield from governing(claim, min(head, claim.clauses[0], key=lambda clause: clause.start))


def governing(claim: Claim, clause: Clause) -> Iterator[Clause]:
    """Nearest first."""
    follows_on, is_cut_off = clause.has("sequel") and not clause.is_han, False
    for earlier in islice(claim.script.before(clause), 3 if clause.is_han else 4):
        same_breath = earlier.sentence == clause.sentence or (
            not earlier.mark and earlier.speaker == clause.speaker
        )
        if earlier.has("regardless"):
            return
        if not same_breath or first(clause.lead_in, "so", "but", "shift"):
            yield from _left_hanging(claim, earlier, follows_on, same_turn=earlier.turn == clause.turn)
            return
        if _is_left_behind(claim, earlier):
            return
        is_cut_off = is_cut_off or (clause.joint == "none" and _is_a_whole_thought(claim, earlier))
        if not is_cut_off or earlier.has(*_REACH_FAR) or not earlier.has(*_REACH_NEAR):
            yield earlier
        clause = earlier


def _is_left_behind(claim: Claim, clause: Clause) -> bool:
    """As the first half of 梨到时候看行情 苹果合同我后天发 is, where each half has a subject of its own."""
    found = claim.commitment
    if (
        not clause.is_han
        or not found
        or not claim.times
        or clause.has("condition", "citation", "pretence", "quote")
    ):
        return False
    subject = keys(found.before_its_frame)
    theirs = keys(takewhile(is_topical, clause.body))
    is_doubted = clause.has("hedge", "caveat", "unable", "negation") and not clause.has(
        "approval", "speech", "timing"
    )
    return is_doubted and bool(subject & claim.topic and theirs) and not clause.keys & claim.said


def _is_a_whole_thought(claim: Claim, clause: Clause) -> bool:
    """With no punctuation, "i can't restore the project" is one, and "i can't say" is not."""
    if clause.is_han or claim.script.is_punctuated(clause.turn) or clause.has("hedge", *_REACH_FAR):
        return False
    ending = clause.terms[-4:]
    is_named = (
        first(ending, "definite") is not None and is_topical(ending[-1]) and not ending[-1].means("embeds")
    )
    return is_named and not clause.keys & claim.heads


def _left_hanging(claim: Claim, last: Clause, follows_on: bool, *, same_turn: bool) -> Iterator[Clause]:
    """From the sentence before: an "if", a "he said" or a "no promises" with nothing of its own to govern."""
    if not last.body and last.place == 0:
        last = next(claim.script.before(last), last)
    sentence = claim.script.sentence(last.sentence)[max(last.place - 3, 0) : last.place + 1]
    said = [clause for clause in sentence if clause.body]
    if not said:
        return
    is_a_warning = (
        said[-1].has("caveat") and not any(c.keys for c in said) and not _shares_a_hope(claim, last)
    )
    if same_turn and (said[-1].has("citation") or is_a_warning):
        yield said[-1]
    if follows_on:
        yield from (clause for clause in said if clause.has("condition", "pretence"))
    elif not any(commitment_in(claim.script, clause) for clause in said):
        opens_with_if = said[-1].opens_with("condition") and len(said) == 1 and not said[-1].has("unable")
        supposes = any(map(_supposes, said))
        asks_what_if = last.is_question and not same_turn and supposes
        if opens_with_if or asks_what_if:
            yield from (clause for clause in said if clause.has("condition"))
        elif said[-1].terms[-1].means("speech") and not said[-1].opens_with("to_you"):
            yield said[-1]


def _shares_a_hope(claim: Claim, clause: Clause) -> bool:
    """As "Fingers crossed" does, in answer to "If the bond passes, we'll redo the track"."""
    heard = list(islice(claim.script.before(clause, turns=1), 2)) if clause.joint == "turn" else []
    is_their_own = not any(said.is_question or said.keys & claim.topic for said in heard)
    return is_their_own and any(said.has("condition", "hedge") and said.keys for said in heard)


def _supposes(clause: Clause) -> bool:
    """The "after" of "And after the first year, what does it cost?" supposes nothing."""
    cue = clause.find("condition")
    is_a_time = cue is not None and cue.sense.calendar == ("after",)
    return cue is not None and not is_a_time and not clause.has("must_first") and len(clause.body) > 1
