"""A promise that waits on something: "once legal signs", 等预算批了."""

from collections.abc import Iterator
from itertools import pairwise

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.remarks import Remark
from extraction.checks.subjects import promises_another_thing
from extraction.checks.terms import Term, first
from extraction.checks.times import meanings
from extraction.checks.topics import is_topical, keys
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        said = remark.clause
        is_marked = said.has("condition") and _binds(claim, remark)
        if is_marked or _is_unmarked_condition(claim, remark) or _awaits_approval(claim, remark):
            yield claim.finding(
                "conditional", phrase("Conditional: “%(words)s”", words=claim.words(said)), said
            )


def _binds(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if said.is_han and _is_a_reason_to_ask(claim, remark):
        return False
    if remark.where in {"own", "lead", "earlier"}:
        return not (
            _only_names_the_topic(claim, said)
            or _follows_their_own_work(claim, said)
            or _only_does_the_sum(claim, said)
        )
    if said.has("shift"):
        return remark.names_it
    if remark.elsewhere:
        return False
    if remark.where in {"nearby", "later"} and not remark.names_it:
        return (remark.where == "later" or not remark.drifted) and _is_tacked_on(claim, remark)
    if said.speaker != claim.speaker and not said.has("but") and _is_the_listeners_plan(claim, said):
        return False
    if len(said.terms) == 1 and said.speaker != claim.speaker:
        return False  # "When?"
    if said.opens_with("to_you") and said.has("presents") and said.has("to_me"):
        return False  # 您看完之后给我个反馈
    if first(said.lead_in, "and") and _has_its_own_outcome(claim, said):
        return False  # "…, and if you're lost just ring me"
    if (
        remark.names_it
        or said.has("but")
        or (said.sentence == claim.clauses[-1].sentence and not remark.drifted)
    ):
        return True
    is_apart = remark.drifted or (remark.where == "reply" and claim.is_agreed)
    if is_apart and said.joint == "none" and next(claim.script.before(said)).keys - claim.topic:
        return False  # it belongs to the words just before it
    return not _has_its_own_outcome(claim, said)


def _is_a_reason_to_ask(claim: Claim, remark: Remark) -> bool:
    """As 配权限得先有名单 is, before a request for a set day."""
    is_before = claim.request is not None and remark.clause.end <= claim.request.clause.start
    return is_before and bool(claim.times) and remark.clause.has("must_first")


def _only_names_the_topic(claim: Claim, clause: Clause) -> bool:
    """As 报价的话 does: "as for the quote"."""
    rest = [term for term in clause.body[:-1] if not term.means("determiner")]
    is_name = all(is_topical(term) for term in rest) and bool(clause.keys) and clause.keys <= claim.topic
    return clause.is_han and is_name and clause.terms[-1].means("details")


def _only_does_the_sum(claim: Claim, clause: Clause) -> bool:
    """As 加了两台以后 does, before a total."""
    is_a_total = claim.commitment is None and claim.clauses[0].has("total")
    is_an_edit = clause.has("drops") or any("revise" in term.sense.acts for term in clause.terms)
    return is_a_total and is_an_edit and meanings(clause.terms[-1]) == ("afterwards",)


def _follows_their_own_work(claim: Claim, clause: Clause) -> bool:
    """As in 我整理好之后今天发, which waits on nobody else."""
    found, cue = claim.commitment, clause.find("condition")
    if not found or found.clause is not clause or not found.verb or not cue or cue.sense.calendar is None:
        return False
    between = [term for term in found.rest if term.start < cue.start]
    return (
        clause.is_han
        and bool(found.acts & {"prepare", "revise"})
        and all(t.means("verb", "function", "yes") for t in between)
    )


def _is_tacked_on(claim: Claim, remark: Remark) -> bool:
    """A sentence that is all condition: "Provided legal clears it."."""
    condition = remark.clause
    sentence = claim.script.sentence(condition.sentence)
    before = sentence[max(condition.place - 3, 0) : condition.place]
    if (
        condition.has("proviso")
        and condition.speaker == claim.speaker
        and condition.opens_with("definite", "determiner", "it_is")
    ):
        return True  # 这得看…
    if (
        before
        and condition.joint == "none"
        and _is_only_about_it(before[-1])
        and condition.speaker == claim.speaker
    ):
        return True  # "That only happens if…"
    if any(clause.keys - claim.said for clause in before) or condition.is_question:
        return False
    if before and condition.has("proviso") and condition.joint == "none":
        return True  # "It all depends on…"
    is_marked = any(
        clause.has("proviso", "approval") for clause in sentence[condition.place : condition.place + 2]
    )
    is_plain = (remark.where == "later" or condition.speaker == claim.speaker) and claim.is_finished(
        condition
    )
    opens = condition.is_han or condition.opens_with("condition")
    return opens and (is_marked or is_plain) and not _has_its_own_outcome(claim, condition)


def _is_only_about_it(clause: Clause) -> bool:
    return (
        clause.opens_with("subject")
        and not clause.has("self", "to_you", "auxiliary")
        and len(clause.body) <= 2
    )


def _is_the_listeners_plan(claim: Claim, condition: Clause) -> bool:
    """As in "I'll forward it once I have it", "I'll wait for it" and 收到以后我跟老板商量."""
    beside = claim.script.sentence(condition.sentence)[max(condition.place - 1, 0) : condition.place + 2]
    plans = any(clause.has("self") and clause.has("will") for clause in beside)
    return plans and not condition.has("negation") and not claim.is_a_colleagues(condition)


def _awaits_approval(claim: Claim, remark: Remark) -> bool:
    """As "with your go-ahead" and "finance has to bless it first" do."""
    said = remark.clause
    if not said.has("approval", "needs") or said.has("done", "past", "negation") or said.terms[0].means("so"):
        return False
    if remark.where in {"own", "lead"}:
        approval = said.find("approval")
        if not approval or keys([approval]) & claim.topic or said.has("perfect"):
            return False
        return first(said.terms[: said.terms.index(approval)][-3:], "preposition", "needs") is not None or (
            said.is_han and remark.where == "lead"
        )
    is_close = remark.where == "trail" or (remark.where == "nearby" and not remark.drifted)
    if (is_close and said.speaker == claim.speaker and not said.has("shift")) or (
        remark.where == "later" and remark.names_it
    ):
        comes_first = first(said.body if said.is_han else said.body[-1:], "for_now") is not None
        is_anothers_step = (
            remark.where == "trail"
            and not said.has("self", "to_you", "describes", "so")
            and not said.opens_with("subject")
        )
        return said.has("needs") and (
            said.has("approval") or comes_first or (is_anothers_step and _must_happen(said))
        )
    return False


def _must_happen(clause: Clause) -> bool:
    """As "the broker has to issue it" does, where "your specific needs" is only a noun."""
    if clause.is_han:
        return clause.has("verb", "completes")
    return any(need.means("needs") and verb.means("verb") for need, verb in pairwise(clause.terms))


def _has_its_own_outcome(claim: Claim, condition: Clause) -> bool:
    """As "If it rains, the crew stays home" has, and "Assuming it clears" has not."""
    if condition.has("but") or not (condition.is_han or condition.opens_with("condition")):
        return False
    sentence = claim.script.sentence(condition.sentence)
    if any(clause.has("but") for clause in sentence[max(condition.place - 1, 0) : condition.place]):
        return False
    if not condition.is_han and any(
        a.means("adverb") and b.means("verb") for a, b in pairwise(condition.body[3:])
    ):
        return True  # "If it's locked just come round the back"
    outcome = [clause for clause in sentence[condition.place + 1 : condition.place + 3] if clause.body][:1]
    return any(
        clause.keys
        and (clause.is_han or len(clause.body) > 1)
        and not clause.keys & claim.topic
        and not clause.has("negation", "unable", "condition", "and", "but")
        for clause in outcome
    )


def _is_unmarked_condition(claim: Claim, remark: Remark) -> bool:
    """Chinese needs no "if" in 预算批了我就发, and nor does "you sign today and I'll ship it"."""
    said, own = remark.clause, claim.commitment.head if claim.commitment else claim.clauses[0]
    if (
        remark.where != "lead"
        or said.sentence != own.sentence
        or said.place != own.place - 1
        or not said.body
    ):
        return False
    if said.is_han:
        if (
            said.has("done", "so", "thanks", "by_now")
            or _is_behind_them(claim, said)
            or said.opens_with("accepts")
            or (said.opens_with("embeds") and said.terms[-1].means("perfect"))  # 是风管太细了 gives a cause
            or promises_another_thing(claim, said)
            or (claim.commitment is None and own.lead_in)
        ):
            return False
        if _is_one_of_two_ways(claim, own):
            return True
        if not first(own.terms[1:], "sequel"):
            return _is_a_milestone(said)
        is_a_step = said.has("completes", "approval") or (said.has("request") and said.has("verb"))
        is_a_step = is_a_step or _has_as_soon_as(said.terms) or said.opens_with("needs")
        is_a_verdict = bool(said.keys) and said.terms[-1].means("yes", "verb")
        return (is_a_step or is_a_verdict) and not said.opens_with("self", "courtesy")
    if said.opens_with("auxiliary") and said.opens_with("past") and own.joint == "comma":
        return True  # "Were the pilot to succeed, …"
    if own.joint == "comma" and said.opens_with("pronoun") and _is_a_bare_outcome(said):
        return True
    addressed = said.body[0].means("to_you", "verb", "request", "delegates") and not said.body[0].means(
        "auxiliary"
    )
    return addressed and own.terms[0].means("and", "sequel")


def _is_a_bare_outcome(clause: Clause) -> bool:
    """As in "It holds up, I'll cut the PO", where speech drops the "if"."""
    is_present = len(clause.body) > 1 and clause.body[1].words[0].endswith("s")
    return is_present and len(clause.body) <= 4 and not clause.has("auxiliary", "subject", "courtesy", "yes")


def _is_one_of_two_ways(claim: Claim, own: Clause) -> bool:
    """As in 加得到，我周四打样；加不到就算了, where the same word comes back with a no."""
    sentence = claim.script.sentence(own.sentence)
    opening = sentence[own.place - 1].body[0].words
    return any(
        other.has("negation", "unable") and other.terms[0].words == opening and other.terms[0].means("verb")
        for other in sentence[own.place + 1 : own.place + 3]
    )


def _is_behind_them(claim: Claim, clause: Clause) -> bool:
    """As 审批昨天走完了 is."""
    return any(day.kind == "past" for day in claim.script.days_in(clause.terms))


def _is_a_milestone(clause: Clause) -> bool:
    """As 款到账 and 定金一付 are."""
    last = clause.terms[-1]
    as_soon_as = _has_as_soon_as(clause.terms[-3:])
    return as_soon_as or (
        last.means("completes")
        and not last.means("perfect", "yes")
        and bool(clause.keys)
        and not clause.has("receiver")
    )


def _has_as_soon_as(terms: list[Term]) -> bool:
    """As 一付 and 一有 are."""
    return any(one.number == 1 and verb.means("verb", "auxiliary") for one, verb in pairwise(terms))
