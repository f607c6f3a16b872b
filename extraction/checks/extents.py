"""How much of its sentence a commitment takes up, and so which day is its own."""

from itertools import islice, takewhile

from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment, commitment_in
from extraction.checks.script import Script
from extraction.checks.terms import Term, first
from extraction.checks.topics import is_topical, keys


def extent(script: Script, commitment: Commitment, topic: frozenset[str]) -> list[Clause]:
    """A commitment's clause, with the pieces of its sentence that belong to the same act."""
    own = commitment.clause
    earlier = takewhile(
        lambda clause: _is_fronted(script, clause, commitment, topic),
        islice(script.before(own), min(own.place, 2)),
    )
    later = takewhile(
        lambda clause: clause.sentence == own.sentence and _goes_on(script, clause, commitment, topic),
        islice(script.after(own), 4),
    )
    resumed = [commitment.head] if commitment.head.turn < own.turn else []
    return [*resumed, *reversed(list(earlier)), own, *later]


def _is_fronted(script: Script, clause: Clause, commitment: Commitment, topic: frozenset[str]) -> bool:
    """As in "Tomorrow, I'll send it" and 报价单我明天发."""
    if other := commitment_in(script, clause):
        is_first_half = bool(clause.keys & topic) and (
            not commitment.clause.keys - topic or _reports_back(commitment)
        )
        return (
            other.head is commitment.head
            and is_first_half
            and not (clause.has("date") and commitment.clause.has("date"))
        )
    is_a_statement = clause.has("subject", "auxiliary", "past", "done", "able", "negation", "speech")
    if is_a_statement or clause.terms[-1].means("perfect"):
        return False
    if clause.has("date") and commitment.clause.has("date") and len(clause.body) > 1:
        return False  # 明天太紧了，我周四发
    return bool(clause.keys & topic) or (clause.has("date") and not clause.keys and not clause.has("verb"))


def _goes_on(script: Script, clause: Clause, commitment: Commitment, topic: frozenset[str]) -> bool:
    """As in "…and have it over to you Friday" and "…, by Friday"."""
    if script.is_an_afterword(clause):
        return True
    if _only_gives_the_day(clause, topic) and not commitment.clause.has("date"):
        return True
    if other := commitment_in(script, clause):
        return _is_the_same_act(other, commitment, topic)
    if clause.has("subject", "so", "but", "condition", "describes") or clause.opens_with("forbids"):
        return False
    if all(term.means("name", "honorific") for term in clause.terms):  # "…tomorrow, Priya, about the rollout"
        return not clause.mark and clause.place + 1 < len(script.sentence(clause.sentence))
    if clause.opens_with("determiner", "adds", "details") and not clause.has(
        "auxiliary", "date"
    ):  # "…, the long one, on Friday"
        following = script.sentence(clause.sentence)[clause.place + 1 : clause.place + 2]
        if any(len(said.terms) == 1 and said.has("date") for said in following):
            return True
    return (clause.has("date") and not clause.keys) or bool((clause.keys - commitment.clause.keys) & topic)


def _is_the_same_act(other: Commitment, commitment: Commitment, topic: frozenset[str]) -> bool:
    clause, is_dated = other.clause, commitment.clause.has("date")
    if clause.is_han and is_dated and clause.has("date") and not clause.opens_with("date"):
        return False  # 试算表我今天给您，申请书明天寄
    if other.head is not commitment.head:
        return _gives_it_a_day(other) and not is_dated and commitment.kind != "request"
    about = keys(term for term in _up_to_its_day(other) if term is not other.verb)
    return (
        about <= topic
        or bool((about - commitment.clause.keys) & topic)
        or _only_delivers(other)
        or (_reports_back(other) and not is_dated)
    )


def _up_to_its_day(found: Commitment) -> list[Term]:
    """With no punctuation, another thought may follow: "…and email it monday no patient names"."""
    day = first(found.rest, "date")
    is_about_it = not found.clause.is_han and first(found.rest[1:2], "pronoun") is not None
    return found.rest[: found.rest.index(day)] if day and is_about_it else found.rest


def _gives_it_a_day(found: Commitment) -> bool:
    """As the end of "I can arrange a call, I'll have it booked by Friday" does."""
    is_about_it = found.kind == "promise" and first(found.rest[1:2], "pronoun") is not None
    return (
        is_about_it and found.clause.has("date") and found.verb is not None and found.verb.means("delegates")
    )


def _reports_back(found: Commitment) -> bool:
    """As "…and let me know today" and "…and send you the results" do, which complete the act before them."""
    named = [term for term in found.rest if is_topical(term) and term is not found.verb]
    return bool(found.acts & {"send", "contact"}) and all(term.means("outcome") for term in named)


def _only_gives_the_day(clause: Clause, topic: frozenset[str]) -> bool:
    """As the end of 计划我来编，周五报给您 does, which names no thing of its own."""
    if not clause.is_han or not clause.opens_with("date") or len(clause.body) < 2:
        return False
    act = clause.body[1]
    hands_over = bool(act.sense.acts & {"send", "prepare"}) or (act.means("needs") and len(clause.body) == 2)
    return hands_over and keys(term for term in clause.body[2:] if not term.means("generic", "verb")) <= topic


def _only_delivers(found: Commitment) -> bool:
    """As 周五前报送到物资部 does, whose thing was named before it."""
    delivers = found.clause.is_han and "send" in found.acts and found.rest[:1] == [found.verb]
    return delivers and first(found.rest[:2], "receiver", "completes", "handover") is not None
