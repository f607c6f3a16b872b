"""Describes each clause of the talk after a claim as a set of facts, for the scorecard to weigh.

A bare fact is about the clause itself. A prefix places it nearby: `before:` and `after:` in the same turn,
`heard:` in the turn before, `answered:` in the turn after, `since:` anywhere between the claim and the clause,
and `finally:` anywhere after the clause's turn.
"""

from collections.abc import Iterator
from itertools import groupby, islice, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
from extraction.checks.findings.moved import another_day
from extraction.checks.languages import lexicon
from extraction.checks.mentions import mention_in
from extraction.checks.terms import first
from extraction.checks.topics import acts, keys

Facts = set[str]

_DOUBTS = {
    "withdrawal",
    "calls_off",
    "needless",
    "unable",
    "handover",
    "takes_over",
    "caveat",
    "change",
    "drops",
    "unsays",
    "keeps",
    "corrects",
    "blocked",
    "prefers",
    "suffices",
    "ceases",
    "not_to_act",
}
_JOLTS = {"alarm", "startled", "turnabout", "news", "corrects", "regrets"}
_TURNS = 9
_CLAUSES = 36
_TAGS = frozenset(
    [
        "withdrawal",
        "drops",
        "turnabout",
        "for_now",
        "change",
        "handover",
        "alone",
        "objection",
        "earlier",
        "alarm",
        "surprise",
        "forbids",
        "unsays",
        "unchanged",
        "was_planned",
        "past",
        "done",
        "speech",
        "citation",
        "pretence",
        "hedge",
        "caveat",
        "condition",
        "proviso",
        "approval",
        "needs",
        "negation",
        "no",
        "unable",
        "not_yet",
        "yes",
        "accepts",
        "thanks",
        "welcomes",
        "courtesy",
        "farewell",
        "defers",
        "but",
        "so",
        "shift",
        "sequel",
        "also",
        "pronoun",
        "it_is",
        "self",
        "to_you",
        "to_me",
        "will",
        "perfect",
        "softener",
        "describes",
        "wants",
        "private",
        "sends",
        "habit",
        "acknowledges",
        "backchannel",
        "in_call",
        "name",
        "firmness",
        "plural",
        "offer",
        "definite",
        "subject",
        "period",
    ]
)


def aftermath(claim: Claim) -> Iterator[tuple[Clause, Facts]]:
    later = islice(claim.script.after(claim.clauses[-1], _TURNS), _CLAUSES)
    clauses = list(takewhile(lambda said: not claim.is_bystanders(said), later))
    turns = [list(turn) for _, turn in groupby(clauses, key=lambda said: said.turn)]
    own: dict[Clause, Facts] = {}
    raised: set[str] = set()
    asides = 0
    for turn in turns:
        for said in turn:
            own[said] = set(_facts(claim, said))
            if "thing" in own[said]:
                asides = 0
            own[said].add("in_focus" if not asides else "near" if asides < 3 else "drifted")
            asides += "other_thing" in own[said]
            if own[said] & _DOUBTS:
                own[said].add("doubt")
                own[said].add(
                    "doubts_it" if own[said] & {"thing", "bare", "pronoun", "its_verb"} else "doubts_other"
                )
            if own[said] & _JOLTS:
                own[said].add("jolt")
            if (said.keys - claim.said) & raised:
                own[said].add("echo")
        raised.update(*(said.keys for said in turn))
    whole = [set().union(*(own[said] for said in turn)) for turn in turns]
    general = set(_of_the_claim(claim))
    since: Facts = set()
    for n, turn in enumerate(turns):
        around = {*general, _voice(claim, turn[0]), _place(claim, turn[0], n)}
        around |= {f"heard:{fact}" for fact in (whole[n - 1] if n else ())}
        around |= {
            f"answered:{fact}"
            for said in (turns[n + 1][:4] if n + 1 < len(turns) else ())
            for fact in own[said]
        }
        around |= {f"since:{fact}" for fact in since}
        around |= {f"finally:{fact}" for facts in whole[n + 1 :] for fact in facts}
        if n + 1 == len(turns):
            around.add("last")
        for at, said in enumerate(turn):
            facts = own[said] | around
            facts |= {f"before:{fact}" for other in turn[max(at - 4, 0) : at] for fact in own[other]}
            facts |= {f"after:{fact}" for other in turn[at + 1 : at + 4] for fact in own[other]}
            near = [
                other
                for other in turn[max(at - 2, 0) : at + 3]
                if other.sentence == said.sentence and other is not said
            ]
            facts |= {f"beside:{fact}" for other in near for fact in own[other]}
            if said.sentence == claim.clauses[-1].sentence:
                facts.add("same_sentence")
            yield said, facts
        since |= whole[n]


def _of_the_claim(claim: Claim) -> Iterator[str]:
    if claim.is_agreed:
        yield "agreed"
    else:
        yield "unagreed"
    if not claim.times:
        yield "undated"
    if not claim.commitment:
        yield "statement"
    if claim.clauses[0].is_han:
        yield "chinese"
    else:
        yield "english"


def _voice(claim: Claim, said: Clause) -> str:
    return (
        "owner"
        if said.speaker == claim.speaker
        else "colleague"
        if claim.is_a_colleagues(said)
        else "listener"
    )


def _place(claim: Claim, said: Clause, n: int) -> str:
    if said.turn == claim.clauses[-1].turn:
        return "same_turn"
    if claim.answer and said.turn <= claim.answer[0].turn:
        return "reply"
    return "soon" if said.turn <= claim.clauses[-1].turn + 3 else "later"


def _facts(claim: Claim, said: Clause) -> Iterator[str]:
    yield from said.tags & _TAGS
    yield from lexicon().reactions_in(tuple(word for term in said.terms for word in term.words))
    if said.is_question:
        yield "question"
    others = said.keys - claim.said
    names = mention_in(claim, said)
    if names == "plain":
        yield "thing"
    if said.keys & claim.said:
        yield "its_words"
    elif not others:
        yield "bare"
    else:
        yield "other_thing"
        if said.is_question:
            yield "other_question"
    if len(others) > (4 if said.is_han else 2):
        yield "long"
    if claim.has_its_verb(said):
        yield "its_verb"
    elif acts(said.terms) & claim.acts:
        yield "its_act"
    is_about_it = names == "plain" or not others or said.has("pronoun") or claim.has_its_verb(said)
    if said.has("withdrawal", "drops", "handover", "change", "unable", "caveat"):
        yield "undoes_it" if is_about_it else "undoes_other"
    if any(term.means("negation", "unable") for term in said.body):
        yield "denies_it" if is_about_it else "denies_other"
    verbs = [at for at, term in enumerate(said.terms) if term.means("verb", "withdrawal")]
    noes = [
        at for at, term in enumerate(said.terms) if term.means("negation", "unable", "withdrawal", "forbids")
    ]
    if noes and not said.is_question:
        rest = said.terms[noes[0] :]
        left = keys(term for term in rest if not term.means("verb")) - claim.said
        if not said.body or (len(said.body) < 3 and not said.keys):
            yield "flat_no"
        if said.is_han and first(rest[-2:], "perfect", "withdrawal") and len(rest) < 7:
            yield "ceases"
        if not left and verbs and verbs[-1] >= noes[0] and not said.has("past", "courtesy"):
            yield "not_to_act"
            if acts(rest) & claim.acts:
                yield "not_to_do_it"
        if keys(rest[:3]) & claim.said:
            yield "no_thing"
    if len(said.terms) < 4:
        yield "short"
    if said.has("date"):
        if day := another_day(claim, said):
            started_at = claim.script.call.started_at
            when = resolve(day, started_at)
            yield "another_day"
            if not others and when.kind != "past" and (when.day or when.readings):
                yield "only_a_day"
                if said.is_question or claim.script.sentence(said.sentence)[-1].is_question:
                    yield "asks_for_a_day"
            yield "new_day_for_it" if is_about_it else "day_for_other"
            promised = [resolve(time, started_at).day for time in claim.times]
            if when.kind == "past":
                yield "past_day"
            elif not when.readings and not when.day:
                yield "vague_day"
            elif when.day and any(own and own > when.day for own in promised):
                yield "sooner_day"
            else:
                yield "later_day"
        if any(
            resolve(term, claim.script.call.started_at) == resolve(time, claim.script.call.started_at)
            for term in said.terms
            if term.means("date")
            for time in claim.times
        ):
            yield "its_day"
            if (
                not said.has("negation", "unable", "objection", "hedge", "caveat", "withdrawal", "drops")
                and not day
                and is_about_it
            ):
                yield "day_confirmed"
    if found := commitment_in(claim.script, said):
        yield found.kind
        if found.acts & (claim.acts | {"handle"}) and is_about_it:
            yield "does_it"
        elif others:
            yield "other_plan"
    people = claim.script.people
    owner = people.speaking_as(claim.speaker)
    for term in said.terms if said.has("name") and owner else []:
        for person in people.named(" ".join(term.words)) if term.means("name") else []:
            if person == owner:
                yield "names_owner"
            elif person.side == owner.side:
                yield "names_colleague"
