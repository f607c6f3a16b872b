"""Which words of a call bear on a claim.

"No", "if" and "maybe" are said all the time. They count against a claim only in its own sentence,
in the talk that follows until the subject changes, and wherever the thing is named again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from extraction.checks.claims import Claim
from extraction.checks.commitments import agrees, answer_to, commitment_in
from extraction.checks.languages import Tag, lexicon
from extraction.checks.script import Clause
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, is_topical, keys, things

# own: the claim's words. lead: what governs them. trail: the speaker going on. reply: the others.
# nearby: soon after, on another subject. later, earlier: anywhere else that the thing is named.
Where = Literal["own", "lead", "trail", "reply", "nearby", "later", "earlier"]

_ON_TOPIC_TURNS = 3
_NEARBY_TURNS = 10
_NEARBY_CLAUSES = 30
_DOUBTS: tuple[Tag, ...] = ("hedge", "caveat", "condition", "negation", "unable")
_STRONG: tuple[Tag, ...] = ("withdrawal", "caveat", "handover", "change", "unable")


@dataclass(frozen=True)
class Remark:
    clause: Clause
    where: Where
    names_it: bool = False  # the thing, or its day
    elsewhere: bool = False  # it takes up another subject that was raised since
    drifted: bool = False  # the talk has said something else in between

    @property
    def points_at_it(self) -> bool:
        """Whether it names the thing, or names nothing else that it could be about."""
        if self.names_it or self.where == "own":
            return True
        return not self.elsewhere and (self.clause.is_bare or self.clause.has("pronoun"))


def remarks_on(claim: Claim) -> list[Remark]:
    found = [Remark(clause, "own", names_it=True) for clause in claim.clauses]
    found += [Remark(clause, "lead", _names(claim, clause)) for clause in _lead(claim)]
    if claim.request and claim.request is not claim.commitment:
        asked = [claim.request.clause, *_governing(claim, claim.request.head)]
        found += [Remark(clause, "earlier", names_it=True) for clause in asked]
    found += _following(claim)
    seen = {remark.clause for remark in found if remark.where != "nearby"}
    return found + [remark for remark in _mentions(claim) if remark.clause not in seen]


def _lead(claim: Claim) -> Iterator[Clause]:
    head = claim.commitment.head if claim.commitment else claim.clauses[0]
    if head not in claim.clauses:
        yield head
    yield from _governing(claim, min(head, claim.clauses[0], key=lambda clause: clause.start))


def _governing(claim: Claim, clause: Clause) -> Iterator[Clause]:
    """The clauses before one that could be its condition, its hedge or its "he said"."""
    follows_on = clause.has("sequel") and not clause.is_han
    for earlier in islice(claim.script.before(clause), 3 if clause.is_han else 4):
        same_breath = earlier.sentence == clause.sentence or (
            not earlier.mark and earlier.speaker == clause.speaker
        )
        starts_afresh = first(clause.lead_in, "so", "but", "shift") is not None
        if not same_breath or starts_afresh:
            yield from _left_hanging(claim, earlier, follows_on)
            return
        yield earlier
        clause = earlier


def _left_hanging(claim: Claim, last: Clause, follows_on: bool) -> Iterator[Clause]:
    """From the sentence before: an "if" or a "he said" that has nothing of its own to govern."""
    if not last.body and last.place == 0:
        last = next(claim.script.before(last), last)
    sentence = claim.script.sentence(last.sentence)[max(last.place - 3, 0) : last.place + 1]
    said = [clause for clause in sentence if clause.body]
    if follows_on:
        yield from (clause for clause in said if clause.has("condition"))
    elif said and not any(commitment_in(claim.script, clause) for clause in said):
        opens_with_if = said[-1].body[0].means("condition") and len(said) == 1
        asks_what_if = last.is_question and any(clause.has("condition") for clause in said)
        if opens_with_if or asks_what_if:
            yield from (clause for clause in said if clause.has("condition"))
        elif said[-1].terms[-1].means("speech"):
            yield said[-1]


def _following(claim: Claim) -> Iterator[Remark]:
    last = claim.clauses[-1]
    answer = answer_to(claim.script, last)
    reply = answer[0] if answer else None
    on_topic, raised, held = True, set[str](), set[str]()
    sentence, asides = last.sentence, list[Clause]()
    for count, clause in enumerate(islice(claim.script.after(last), _NEARBY_CLAUSES)):
        if clause.turn > last.turn + _NEARBY_TURNS:
            return
        if clause.sentence != sentence:
            raised, held, sentence = raised | held, set(), clause.sentence
        names_it = _names(claim, clause)
        if clause is reply and count < 12:
            on_topic = on_topic or not raised or agrees(answer) or not clause.keys & raised
        if names_it:
            on_topic = True
        elif _changes_subject(claim, clause) or clause.turn > last.turn + _ON_TOPIC_TURNS or count > 14:
            on_topic = False
        neighbours = claim.script.sentence(clause.sentence)[max(clause.place - 2, 0) : clause.place + 3]
        elsewhere = not names_it and any((said.keys - claim.topic) & raised for said in neighbours)
        if not on_topic:
            held |= clause.keys
        where: Where = "nearby" if not on_topic else "trail" if clause.speaker == claim.speaker else "reply"
        yield Remark(clause, where, names_it, elsewhere, drifted=_has_drifted(last, clause, asides))
        if clause.keys - claim.topic and not clause.has(*_DOUBTS):
            asides.append(clause)


def _changes_subject(claim: Claim, clause: Clause) -> bool:
    if clause.has("shift"):
        return True
    if not clause.keys - claim.topic or clause.has("but"):
        return False
    if clause.is_question:
        return not clause.body[0].means("condition") and not (clause.has("date") and clause.has("pronoun"))
    found = commitment_in(claim.script, clause)
    if (
        not found
        or clause.has("hedge", "condition", "unable", "negation", "caveat")
        or found.kind != "promise"
    ):
        return False
    return bool(found.acts & {"send", "prepare", "schedule", "provision"}) and not clause.has("sequel")


def _names(claim: Claim, clause: Clause) -> bool:
    if clause.has("earlier") or _names_the_thing(claim, clause):
        return True
    days = {part.words for time in claim.times for part in time.parts if _is_a_day(part)}
    return any(part.words in days for term in clause.terms for part in term.parts)


def _is_a_day(part: Term) -> bool:
    return part.ordinal or any(m.startswith("weekday") or m == "tomorrow" for m in part.sense.calendar or ())


def _names_the_thing(claim: Claim, clause: Clause) -> bool:
    """Whether a clause names the claim's thing, and not "the audit report" for "the sales report"."""
    shared = clause.keys & claim.topic
    if len(shared) > 1 or (shared and clause.is_han):
        return True
    for at, term in enumerate(clause.terms):
        if (shared and keys([term]) & shared) or (term.sense.thing and term.sense.thing in claim.things):
            before = clause.terms[at - 1] if at else None
            if before is None or is_han(term.words[0]) or not is_topical(before) or before.means("verb"):
                return True
    return False


def _mentions(claim: Claim) -> Iterator[Remark]:
    """Far from the claim, the clauses that name its thing, each with the words around it."""
    script, own = claim.script, claim.clauses[0]
    for clause in _clauses_with_its_words(claim):
        if clause in claim.clauses:
            continue
        plainly = _plainly_names(claim, clause)
        if clause.start < own.start:
            found = commitment_in(script, clause)
            if plainly and found and clause.speaker == claim.speaker and found.acts & claim.acts:
                yield from (
                    Remark(said, "earlier", said is clause) for said in (clause, *_governing(claim, clause))
                )
            continue
        around = [*_same_breath(claim, clause), *_what_follows(claim, clause)]
        strong = any(said.has(*_STRONG) for said in (clause, *around))
        if plainly or (strong and _names(claim, clause)):
            yield Remark(clause, "later", names_it=True)
            yield from (Remark(said, "later") for said in around)


def _plainly_names(claim: Claim, clause: Clause) -> bool:
    """By half its words, or as "the report" where the title ends in "report"."""
    shared = clause.keys & claim.topic
    if not shared or not _names_the_thing(claim, clause):
        return False
    if clause.is_han or len(shared) > 1:
        return True
    return bool(acts(clause.terms) & claim.acts & {"send", "schedule"}) or any(
        before.means("determiner")
        and before.words[0] not in {"a", "an", "some", "any", "another"}
        and keys([term]) & shared
        for before, term in zip(clause.terms, clause.terms[1:], strict=False)
    )


def _same_breath(claim: Claim, clause: Clause) -> Iterator[Clause]:
    return islice(claim.script.before(clause), min(clause.place, 2))


def _what_follows(claim: Claim, clause: Clause) -> Iterator[Clause]:
    for later in islice(claim.script.after(clause), 5):
        if later.turn > clause.turn + 1 or _changes_subject(claim, later):
            return
        yield later


def _clauses_with_its_words(claim: Claim) -> list[Clause]:
    """Searches the text itself, so that only the sentences that could matter are parsed."""
    needles = {key[:5] for key in claim.topic if len(key) > 1}
    needles |= {name for thing in claim.things for name in lexicon().things[thing]}
    needles |= {" ".join(part.words) for time in claim.times for part in time.parts if _is_a_day(part)}
    needles |= {"promised", "offered", "i said", "刚才", "答应"}
    folded, found = claim.script.folded, {}
    for needle in needles:
        needle = needle.replace(" ", "") if is_han(needle) else needle
        at = folded.find(needle)
        while at >= 0:
            if not re.match("[a-z]{2}", folded[at - 1] + needle):
                found.update(dict.fromkeys(claim.script.clauses(at, at + 1)))
            at = folded.find(needle, at + len(needle))
    return sorted(found, key=lambda clause: clause.start)


def _has_drifted(last: Clause, clause: Clause, asides: list[Clause]) -> bool:
    if clause.is_han:
        return len(asides) > 1
    return len(asides) > 3 or any(last.sentence < aside.sentence < clause.sentence for aside in asides)
