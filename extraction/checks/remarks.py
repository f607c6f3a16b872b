"""Which words of a call bear on a claim.

"No", "if" and "maybe" are said all the time. They count against a claim in its own sentence and in the
answer to it. Once it is agreed, they count only where they point back at it or name its thing again.
Less plain signs in the talk that follows are weighed in `aftermath`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from extraction.checks.answers import agrees
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.languages import Tag
from extraction.checks.leads import governing, leading_to
from extraction.checks.mentions import clauses_with_its_words, is_in_passing, mention_in
from extraction.checks.politeness import is_only_polite
from extraction.checks.subjects import (
    answers_on_another_subject,
    follows_another_plan,
    has_its_own_topic,
    opens_a_subject,
    restates,
    takes_up_another_thing,
)
from extraction.checks.terms import first
from extraction.checks.topics import things

__all__ = [
    "Remark",
    "Where",
    "afterwards",
    "follows_another_plan",
    "has_its_own_topic",
    "is_in_the_aftermath",
    "is_past_the_answer",
    "reaffirmed_in",
    "remarks_on",
]

# own: the claim's words. lead: what governs them. trail: the speaker going on. reply: the answer.
# nearby: soon after the exchange is over. later, earlier: anywhere else that the thing is named.
Where = Literal["own", "lead", "trail", "reply", "nearby", "later", "earlier"]

_EXCHANGE_TURNS = 3
_EXCHANGE_CLAUSES = 14
_NEARBY_TURNS = 4
_NEARBY_CLAUSES = 16
_DOUBTS: tuple[Tag, ...] = ("hedge", "caveat", "condition", "negation", "unable")
_STRONG: tuple[Tag, ...] = ("withdrawal", "drops", "caveat", "handover", "change", "unable")


@dataclass(frozen=True, slots=True)
class Remark:
    clause: Clause
    where: Where
    names_it: bool = False  # the thing, or its day
    elsewhere: bool = False  # it takes up another subject that was raised since
    drifted: bool = False  # the talk has said something else in between
    alone: bool = False  # nothing near it in its sentence names another thing

    @property
    def points_at_it(self) -> bool:
        """Whether it names the thing, or names nothing else that it could be about."""
        if self.names_it or self.where == "own":
            return True
        if self.where in {"nearby", "later"}:
            return not self.elsewhere and not self.clause.keys
        return not self.elsewhere and (not self.clause.keys or self.clause.has("pronoun"))

    @property
    def is_in_the_exchange(self) -> bool:
        return self.where in {"trail", "reply"}

    @property
    def is_afterthought(self) -> bool:
        """Whether it is the first thing said once the exchange is over, and has no subject of its own."""
        return self.where == "nearby" and not (self.clause.keys or self.drifted or self.elsewhere)


def remarks_on(claim: Claim) -> list[Remark]:
    found = [Remark(clause, "own", names_it=True) for clause in claim.clauses]
    found += [Remark(clause, "lead", mention_in(claim, clause) is not None) for clause in leading_to(claim)]
    if claim.request and claim.request is not claim.commitment:
        asked = [claim.request.clause, *governing(claim, claim.request.head)]
        found += [Remark(clause, "earlier", names_it=True) for clause in asked]
    found += (
        remark
        for remark in _following(claim)
        if not _is_their_own_news(claim, remark) and not answers_on_another_subject(claim, remark.clause)
    )
    seen = {remark.clause for remark in found if remark.where != "nearby"}
    found += [remark for remark in _mentions(claim) if remark.clause not in seen]
    found = [remark for remark in found if not is_only_polite(claim, remark.clause)]
    # Once the thing is said to stand, vaguer doubts since the promise were about something else.
    settled = range(claim.clauses[-1].turn + 1, reaffirmed_in(claim) + 1)
    return [remark for remark in found if remark.clause.turn not in settled or _outlasts(remark)]


def _outlasts(remark: Remark) -> bool:
    return remark.names_it and not remark.clause.has("unchanged")


def reaffirmed_in(claim: Claim) -> int:
    """The turn in which "the quote still stands", 协议照常寄 or a recap soon follows, or else 0."""
    soon = islice(claim.script.after(claim.clauses[-1], _EXCHANGE_TURNS), _NEARBY_CLAUSES)
    named = (said for said in soon if said.keys & claim.topic and not said.is_question)
    stands = (said for said in named if said.has("unchanged") or restates(claim, said))
    return next((said.turn for said in stands if said.speaker == claim.speaker), 0)


def afterwards(remarks: list[Remark]) -> list[Remark]:
    """Those made after the claim, less any that take up another subject."""
    return [r for r in remarks if r.where not in {"own", "lead", "earlier"} and not r.elsewhere]


def is_in_the_aftermath(claim: Claim, remark: Remark) -> bool:
    """Whether the scorecard may account for a remark. What settles a figure or a request has to be plain."""
    if remark.where == "nearby":
        return claim.commitment is not None or not remark.clause.has("date")
    is_later = remark.is_in_the_exchange and remark.clause.sentence > claim.clauses[-1].sentence
    return is_later and claim.commitment is not None and remark.clause not in claim.acceptance


def is_past_the_answer(claim: Claim, remark: Remark) -> bool:
    """Whether a remark comes after a yes or a reply, where people say "no" and name days for many reasons."""
    if remark.where == "nearby":
        return True
    is_in_a_later_turn = remark.clause.turn > claim.clauses[-1].turn
    return (
        is_in_a_later_turn
        and is_in_the_aftermath(claim, remark)
        and (claim.is_agreed or remark.where != "reply")
    )


def _following(claim: Claim) -> Iterator[Remark]:
    script, last, answer = claim.script, claim.clauses[-1], claim.answer
    over_after = answer[0].turn if agrees(answer) and not _queries(answer) else last.turn + _EXCHANGE_TURNS
    is_open, raised, held = True, set[str](), set[str]()
    sentence, asides, asked_in, shifted_in = last.sentence, list[Clause](), None, None
    for count, clause in enumerate(islice(script.after(last, _NEARBY_TURNS), _NEARBY_CLAUSES)):
        if not is_open and asides and clause.turn > over_after:
            return
        if clause.sentence != sentence:
            raised, held, sentence = raised | held, set(), clause.sentence
        names_it = mention_in(claim, clause) is not None
        changes_subject = not names_it and _changes_subject(claim, clause)
        is_over = clause.turn > over_after or count > _EXCHANGE_CLAUSES or claim.is_bystanders(clause)
        if answer and clause is answer[0]:
            is_open = is_open or agrees(answer) or not (clause.keys & raised or asked_in)
        is_open = (is_open or names_it) and not changes_subject and not is_over
        around = script.sentence(clause.sentence)[max(clause.place - 2, 0) : clause.place + 3]
        others = frozenset().union(*(said.keys for said in around)) - claim.said
        shifted_in = None if names_it else clause.turn if clause.has("shift") else shifted_in
        has_shifted = shifted_in == clause.turn and any(aside.turn == clause.turn for aside in asides)
        elsewhere = not names_it and (
            bool(others & raised)
            or asked_in == clause.turn - 1
            or has_shifted
            or follows_another_plan(claim, clause)
            or takes_up_another_thing(claim, clause)
        )
        where = _where(claim, clause) if is_open else "nearby"
        since = [aside for aside in asides if is_open or aside.turn > over_after or aside.is_question]
        drifted = _has_drifted(last, clause, since) or (not is_open and claim.is_bystanders(clause))
        yield Remark(clause, where, names_it and where != "nearby", elsewhere, drifted, alone=not others)
        if not is_open:
            held |= clause.keys
        if not names_it and (others or changes_subject) and clause.is_question and not is_open:
            asked_in = clause.turn
        if clause.keys - claim.topic and (not is_open or not clause.has(*_DOUBTS)):
            asides.append(clause)


def _is_their_own_news(claim: Claim, remark: Remark) -> bool:
    """After a yes, a sentence about something else: "Good. We may try Lyon, I haven't decided"."""
    said = remark.clause
    if remark.where != "reply" or remark.names_it or not claim.is_promised or not agrees(claim.answer):
        return False
    if said.has("withdrawal", "handover", "alone", "pronoun", "to_you", "done", "gap"):
        return False
    if said.has("unable") and said.has("self", "so"):
        return False
    if said.has("date") and (said.is_question or said.has("change", "needs", "wants") or not said.keys):
        return False
    so_far = claim.script.sentence(said.sentence)[max(said.place - 3, 0) : said.place + 1]
    subject = next((clause for clause in so_far if clause.keys), None)
    return subject is not None and not subject.keys & claim.said and not subject.has("but", "condition")


def _where(claim: Claim, clause: Clause) -> Where:
    if clause.speaker != claim.speaker:
        return "reply"
    last, answer = claim.clauses[-1], claim.answer
    starts_anew = clause.turn > last.turn and not (answer and answer[0].start <= clause.start)
    return "nearby" if starts_anew and claim.is_finished(last) and not clause.has("but") else "trail"


def _queries(answer: list[Clause]) -> bool:
    """As "Okay. Is that definite?" does."""
    return any(
        clause.is_question and clause.has("firmness") for clause in answer if clause.turn == answer[0].turn
    )


def _changes_subject(claim: Claim, clause: Clause) -> bool:
    if clause.has("shift") or opens_a_subject(claim, clause):
        return True
    is_small_talk = clause.is_question and clause.is_han and any(not term.tags for term in clause.terms)
    if not (clause.keys - claim.topic or is_small_talk) or clause.has("but"):
        return False
    if _adds_another_thing(clause):
        return True
    if clause.is_question:
        return not clause.opens_with("condition") and not (clause.has("date") and clause.has("pronoun"))
    found = commitment_in(claim.script, clause)
    if not found or clause.has(*_DOUBTS) or found.kind != "promise":
        return False
    return bool(found.acts & {"send", "prepare", "schedule", "provision"}) and not clause.has("sequel")


def _adds_another_thing(clause: Clause) -> bool:
    """As "And we might throw in some fencing" does, whose "might" is its own."""
    is_added = first(clause.lead_in, "and") is not None or clause.has("also")
    is_deed = (
        clause.has("self", "offer") and clause.has("hedge", "offer") and not clause.has("needs", "condition")
    )
    return is_added and is_deed and not clause.has("pronoun", "caveat")


def _mentions(claim: Claim) -> Iterator[Remark]:
    """Far from the claim, the clauses that name its thing, each with the words around it."""
    for clause in clauses_with_its_words(claim):
        if (
            clause in claim.clauses
            or is_in_passing(claim, clause)
            or not (mention := mention_in(claim, clause))
        ):
            continue
        if clause.start < claim.clauses[0].start:
            found = mention == "plain" and commitment_in(claim.script, clause)
            if found and clause.speaker == claim.speaker and found.acts & claim.acts:
                yield from (
                    Remark(said, "earlier", said is clause) for said in (clause, *governing(claim, clause))
                )
        elif mention == "plain" or _is_overturned(claim, clause):
            shares_only_the_day = clause.has("date") and clause.keys and not clause.keys & claim.said
            yield Remark(
                clause, "later", names_it=not shares_only_the_day or bool(things(clause.terms) & claim.things)
            )
            around = (
                *islice(claim.script.before(clause), min(clause.place, 2)),
                *_what_follows(claim, clause),
            )
            yield from (Remark(said, "later") for said in around)


def _is_overturned(claim: Claim, clause: Clause) -> bool:
    """A loose mention counts only beside words that plainly undo something."""
    beside = claim.script.sentence(clause.sentence)[max(clause.place - 1, 0) : clause.place + 3]
    is_doubted = any(said.has(*_STRONG, "negation", "objection", "turnabout") for said in beside)
    if clause.has("withdrawal", "drops", "handover", "turnabout") or (clause.has("earlier") and is_doubted):
        return True
    if clause.has("unable", "caveat") and not clause.keys - claim.said:
        return True
    if any(said.has("withdrawal") and not said.keys for said in beside):
        return True
    if clause.has("date") and is_doubted and clause.speaker == claim.speaker:
        return True
    has_a_day = any(said.has("date") and not said.keys - claim.said for said in beside)
    return has_a_day and (is_doubted or bool(clause.keys))


def _what_follows(claim: Claim, clause: Clause) -> Iterator[Clause]:
    for later in islice(claim.script.after(clause, turns=1), 5):
        if _changes_subject(claim, later):
            return
        yield later


def _has_drifted(last: Clause, clause: Clause, asides: list[Clause]) -> bool:
    if len(asides) > (1 if clause.is_han else 3):
        return True
    return any(last.sentence < aside.sentence < clause.sentence for aside in asides)
