"""Whether words that follow a claim are about its thing, or have taken up another."""

from itertools import islice, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.languages import Tag
from extraction.checks.mentions import mention_in
from extraction.checks.terms import first
from extraction.checks.topics import is_topical, keys, things

_POINT_BACK: tuple[Tag, ...] = (
    "condition",
    "date",
    "approval",
    "timing",
    "pronoun",
    "it_is",
    "firmness",
    "singular",
)
_NOT_IN_A_RECAP: tuple[Tag, ...] = (
    "hedge", "caveat", "condition", "negation", "unable", "withdrawal", "drops", "handover", "change", "past",
)  # fmt: skip
_LEAD_BACK: tuple[Tag, ...] = ("approval", "withdrawal", "alarm", "surprise", "turnabout", "pretence_ends")
_AN_ANSWER = 6  # clauses


def restates(claim: Claim, said: Clause) -> bool:
    """As a recap does, with or without a verb: the same thing on the same day, and no doubt beside it."""
    if not said.has("date") or not said.keys & claim.heads or said.turn == claim.clauses[-1].turn:
        return False
    script = claim.script
    days = script.days_in(said.terms)
    beside = script.sentence(said.sentence)[max(said.place - 3, 0) : said.place + 3]
    is_doubted = any(clause.is_question or clause.has(*_NOT_IN_A_RECAP) for clause in beside)
    named = [script.people.called(term) for term in said.terms if term.means("name")]
    owner = script.people.speaking_as(claim.speaker)
    is_the_owners = all(owner in each for each in named) if named else said.speaker == claim.speaker
    return days == claim.days and is_the_owners and not is_doubted and not said.has("wants", "alone", "done")


def opens_a_subject(claim: Claim, said: Clause) -> bool:
    """As "And the battery?" does, unlike "And if it fails?" and "And is that decided?"."""
    if not first(said.lead_in, "and", "shift") or said.speaker == claim.speaker:
        return False
    if not said.keys or said.keys & claim.said or said.has(*_POINT_BACK):
        return False
    is_only_a_name = all(is_topical(term) or term.means("definite") for term in said.body)
    is_asked = said.is_question or (is_only_a_name and not said.mark and not said.is_han)
    return is_asked and next(claim.script.after(said, turns=0), None) is None


def answers_on_another_subject(claim: Claim, said: Clause) -> bool:
    """Whether the owner answers such a question, in words that never lead back to the claim."""
    if not claim.commitment or said.speaker != claim.speaker or said.turn <= claim.clauses[-1].turn + 1:
        return False
    before = islice(claim.script.before(said, turns=1), _AN_ANSWER)
    asked = next((clause for clause in before if clause.turn < said.turn), None)
    if asked is None or not opens_a_subject(claim, asked):
        return False
    return not any(
        mention_in(claim, clause) or clause.has(*_LEAD_BACK) or claim.has_its_verb(clause)
        for clause in islice(claim.script.after(asked, turns=1), 2 * _AN_ANSWER)
    )


def takes_up_another_thing(claim: Claim, said: Clause) -> bool:
    """Whether the owner begins a sentence with a new subject: "About the motor, I'll try to ask"."""
    if said.is_han or said.speaker != claim.speaker or said.sentence <= claim.clauses[-1].sentence:
        return False
    opening = claim.script.sentence(said.sentence)[0]
    if not first(opening.terms[:2], "definite"):
        return False
    name = list(takewhile(lambda t: is_topical(t) or t.means("definite", "introduces"), opening.terms))
    rest = opening.terms[len(name) :]
    is_set_off = claim.script.read(rest[0].words[0])[0].means("self") if rest else not opening.mark
    is_the_claims = (
        keys(name) & claim.said or things(name) & claim.things or first(name, "timing", "approval")
    )
    return is_set_off and bool(keys(name)) and not is_the_claims


def promises_another_thing(claim: Claim, said: Clause) -> bool:
    """As each half of 纸箱我明天送，网套我周一送 does, to the other."""
    found = commitment_in(claim.script, said)
    if not said.is_han or not found or found.kind != "promise" or not found.opening.means("self"):
        return False
    subject = list(takewhile(lambda term: term is not found.opening, said.body))
    is_named = any(not term.tags for term in subject) and not first(subject, "determiner", "timing", "date")
    is_its_own = not keys(subject) & claim.said and not said.has("change", "hedge", "condition")
    return is_named and is_its_own and said.has("date") and said.turn == claim.clauses[0].turn


def follows_another_plan(claim: Claim, said: Clause) -> bool:
    """As the end of "I was going to ask about the readers, but never mind" does."""
    so_far = claim.script.sentence(said.sentence)[max(said.place - 3, 0) : said.place + 1]
    named = frozenset().union(*(clause.keys for clause in so_far))
    is_recalled = any(clause.has("was_planned") for clause in so_far)
    return (
        is_recalled and bool(named) and not named & claim.said and said.sentence > claim.clauses[-1].sentence
    )


def has_its_own_topic(claim: Claim, said: Clause) -> bool:
    """A thing may be named in the clause before: 图纸归我，我下周一发, "the samples I'll post Monday"."""
    before = claim.script.sentence(said.sentence)[max(said.place - 1, 0) : said.place]
    is_fronted = said.joint == "none" and not any(
        topic.has("subject", "auxiliary", "alarm") for topic in before
    )
    return (said.is_han or is_fronted) and any(
        topic.keys
        and not topic.keys & claim.said
        and not topic.has("date", "negation", "unable", "objection", "turnabout", "perfect", "needs")
        for topic in before
    )
