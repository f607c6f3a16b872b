"""Each clause after a claim, with the facts around it: who speaks, what was asked, how it is taken.

Facts are grouped by where they are found:

- `own`: in the clause, and `own_if_…` again for each cue that holds
- `beside`: in its sentence; `before` and `after`: in its turn
- `heard`: in the turn before; `answered`: at the start of the turn after
- `since`: in any earlier turn since the claim; `finally`: in any later one
- `setting`: of the claim, the speaker and the distance between them
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby, islice
from typing import NamedTuple

from extraction.checks.aftermath.facts import Facts, facts_of
from extraction.checks.answers import only_acknowledges
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.politeness import is_only_polite
from extraction.checks.subjects import answers_on_another_subject

_TURNS = 9
_CLAUSES = 36
_AFTER_A_MENTION = 6  # clauses
_NEAR = 3  # clauses about other things, since the claim's thing was last named
_GONE = 8  # such clauses, after which nothing more is read
_A_LONG_TURN = 600  # characters

# These change what a clause's own facts are worth: a no means less once the talk has drifted.
_CUES = frozenset({
    "owner", "colleague", "listener", "same_turn", "reply", "soon", "later", "in_focus", "drifted", "thing",
    "bare", "other_thing", "question", "doubt", "doubts_it", "jolt", "english", "chinese", "agreed",
    "unagreed", "acceptance", "statement", "confirmed", "welcomed",
})  # fmt: skip
_HEADINGS = {cue: f"own_if_{cue}" for cue in _CUES}
_CUES_AROUND = (
    ("answered", "concedes"),
    ("before", "jolt"),
    ("heard", "other_question"),
    ("heard", "new_subject"),
    ("since", "jolt"),
    ("since", "other_dated_plan"),
)


class Reading(NamedTuple):
    clause: Clause
    facts: dict[str, Facts]  # under the headings of points.toml


def after(claim: Claim) -> Iterator[Clause]:
    return islice(claim.script.after(claim.clauses[-1], _TURNS), _CLAUSES)


def around(claim: Claim, mention: Clause) -> list[Clause]:
    lead = list(islice(claim.script.before(mention, turns=0), 2))
    return [*reversed(lead), mention, *islice(claim.script.after(mention, turns=1), _AFTER_A_MENTION)]


def readings(claim: Claim, talk: Iterable[Clause]) -> Iterator[Reading]:
    own = dict(_until_it_moves_on(claim, talk))
    turns = [list(turn) for _, turn in groupby(own, key=lambda said: said.turn)]
    said_in = [[own[said] for said in turn] for turn in turns]
    whole, of_the_claim = [_among(each) for each in said_in], set(_of_the_claim(claim))
    for n, (turn, each) in enumerate(zip(turns, said_in, strict=True)):
        setting = {*of_the_claim, _voice(claim, turn[0]), _place(claim, turn[0])}
        context: dict[str, Facts] = {
            "setting": setting,
            "heard": whole[n - 1] if n else set(),
            "answered": _among(said_in[n + 1][:4]) if n + 1 < len(turns) else set(),
            "since": _among(whole[:n]),
            "finally": _among(whole[n + 1 :]),
        }
        for at, said in enumerate(turn):
            beside = turn[max(at - 2, 0) : at] + turn[at + 1 : at + 3]
            facts = context | {
                "own": each[at],
                "before": _among(each[max(at - 4, 0) : at]),
                "after": _among(each[at + 1 : at + 4]),
                "beside": _among([own[other] for other in beside if other.sentence == said.sentence]),
            }
            for cue in _CUES & (each[at] | setting):
                facts[_HEADINGS[cue]] = each[at]
            for where, fact in _CUES_AROUND:
                if fact in facts[where]:
                    facts[f"own_if_{where}_{fact}"] = each[at]
            yield Reading(said, facts)


def _among(several: list[Facts]) -> Facts:
    return several[0] if len(several) == 1 else set().union(*several)


def _until_it_moves_on(claim: Claim, talk: Iterable[Clause]) -> Iterator[tuple[Clause, Facts]]:
    last, asides = claim.clauses[-1], 0
    raised: dict[str, int] = {}  # other things, each with the turn that first named it
    for said in talk:
        if claim.is_bystanders(said) or (asides >= _GONE and not _may_be_unsaid(claim, said)):
            return
        if answers_on_another_subject(claim, said) or is_only_polite(claim, said):
            continue
        facts = facts_of(claim, said)
        asides = 0 if "thing" in facts else asides
        facts.add("in_focus" if not asides else "near" if asides < _NEAR else "drifted")
        if [key for key in said.keys - claim.said if raised.setdefault(key, said.turn) < said.turn]:
            facts.add("echo")
        if said in claim.acceptance:
            facts.add("acceptance")
        if said.sentence == last.sentence:
            facts.add("same_sentence")
        asides += "other_thing" in facts
        yield said, facts


def _may_be_unsaid(claim: Claim, said: Clause) -> bool:
    """A turn that comes to "I take that back" is read to its end."""
    end = min(claim.script.start_of(said.turn + 1), said.start + _A_LONG_TURN)
    return claim.script.may_have("unsays", said.start, end)


def _of_the_claim(claim: Claim) -> Iterator[str]:
    yield "agreed" if claim.is_agreed else "unagreed" if claim.answer else "unanswered"
    yield "chinese" if claim.clauses[0].is_han else "english"
    if not claim.times:
        yield "undated"
    if claim.is_agreed and not only_acknowledges(claim.answer):
        yield "welcomed"
    if claim.request:
        yield "requested"
    if not claim.commitment:
        yield "statement"
        if claim.is_agreed or _figures(claim.clauses) & _figures(claim.answer):
            yield "confirmed"


def _figures(clauses: list[Clause]) -> set[Decimal]:
    return {term.number for clause in clauses for term in clause.terms if term.number}


def _voice(claim: Claim, said: Clause) -> str:
    if said.speaker == claim.speaker:
        return "owner"
    return "colleague" if claim.is_a_colleagues(said) else "listener"


def _place(claim: Claim, said: Clause) -> str:
    turns_on = said.turn - claim.clauses[-1].turn
    if not turns_on:
        return "same_turn"
    if claim.answer and said.turn <= claim.answer[0].turn:
        return "reply"
    return "soon" if turns_on <= 3 else "later"
