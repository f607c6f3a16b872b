"""Clean has to be earned: a commitment that the checks recognise, taken on, for after the call, and meant."""

from collections.abc import Iterator
from itertools import islice, pairwise

from core.values import Phrase, phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment, commitment_in
from extraction.checks.remarks import Remark
from extraction.checks.terms import Term, first
from extraction.checks.times import meanings
from extraction.checks.topics import things
from extraction.verdicts import Finding

_WEEKEND = {("weekday_6",), ("weekday_7",)}
_STAGED_TURNS = 6  # how long a role play is taken to last


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment is None:
        message = phrase("No promise is made in “%(words)s”.", words=claim.words(claim.clauses[0]))
        yield claim.finding("no_commitment", message)
    elif message_or_none := _why_not(claim, claim.commitment):
        yield claim.finding("no_commitment", message_or_none, claim.commitment.clause)


def check_meant(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    """For any claim: not a role play or an example, and not an account of what usually happens."""
    if staged := _pretence(claim, remarks):
        message = phrase("This may be an example or a role play: “%(words)s”", words=claim.words(staged))
        yield claim.finding("no_commitment", message, staged)
    for remark in remarks:
        said = remark.clause
        if _is_a_habit(claim, said) and _is_about_it(claim, remark):
            message = phrase("This describes what usually happens: “%(words)s”", words=claim.words(said))
            yield claim.finding("no_commitment", message, said)


def _is_a_habit(claim: Claim, said: Clause) -> bool:
    """With a day, 都会 is emphasis."""
    return any(term.means("habit") and not (claim.times and term.means("adverb")) for term in said.terms)


def _is_about_it(claim: Claim, remark: Remark) -> bool:
    is_undated = all(_is_a_span(time) for time in claim.times)
    if remark.clause.sentence == claim.clauses[0].sentence and claim.commitment and is_undated:
        return claim.is_finished(remark.clause)
    if remark.where == "lead":
        if not remark.clause.is_han and next(claim.script.after(remark.clause)) not in claim.clauses:
            return remark.clause.has("self") or claim.script.is_punctuated(remark.clause.turn)
        return not remark.clause.keys or not remark.clause.is_han or remark.clause.has("self", "party")
    return remark.where in {"own", "trail"} and remark.points_at_it and not remark.drifted


def _is_a_span(time: Term) -> bool:
    """As "within three days" is, which fits any day that it is said on."""
    return any(part.sense.calendar in {("in",), ("within",)} for part in time.parts)


def _why_not(claim: Claim, commitment: Commitment) -> Phrase | None:
    words = claim.words(commitment.clause)
    accepted = claim.is_agreed and not any(said.has("defers") for said in claim.answer[:3])
    if _is_done_in_the_call(claim, commitment):
        return phrase("This is done during the call: “%(words)s”", words=words)
    is_private = any(map(_is_private, claim.clauses)) or _is_small_talk(claim)
    is_a_question = claim.script.sentence(commitment.head.sentence)[-1].is_question
    only_denies = commitment.opening.means("diffident") and not is_a_question  # "You couldn't send it."
    if only_denies or (is_private and not commitment.clause.has("to_you")):
        return phrase("No promise is made in “%(words)s”.", words=words)
    if commitment.kind == "request":
        return None if claim.acceptance else phrase("Nobody accepted the request “%(words)s”.", words=words)
    if commitment.kind == "suggestion":
        return phrase("A suggestion, which nobody took on: “%(words)s”", words=words)
    is_open = commitment.kind == "offer" or _seeks_consent(claim, commitment)
    if is_open and not accepted and not claim.request and not _answers_a_need(claim):
        return phrase("Nobody took up the offer “%(words)s”.", words=words)
    if _is_timeless(claim, commitment):
        return phrase("This describes what usually happens: “%(words)s”", words=words)
    if commitment.verb and commitment.verb.means("idle") and not commitment.verb.means("verb"):
        return phrase("No promise is made in “%(words)s”.", words=words)
    return None


def _is_private(clause: Clause) -> bool:
    """As "the gym" is, unless it begins "the gym equipment catalogue"."""
    following = [*clause.terms[1:], None]
    return any(
        term.means("private") and (clause.is_han or then is None or bool(then.tags))
        for term, then in zip(clause.terms, following, strict=True)
    )


def _is_small_talk(claim: Claim) -> bool:
    """As "I'll clean out the garage" is after "Any plans?", before "My wife insists", or on a Sunday."""
    if claim.request or claim.things or any(said.has("to_you", "name", "party") for said in claim.clauses):
        return False
    own, script = claim.clauses[0], claim.script
    before, after = islice(script.before(own, turns=1), 5), islice(script.after(own, turns=0), 3)
    is_chat = any(said.has("small_talk") for said in before) or any(
        said.has("small_talk") or _is_private(said) for said in after
    )
    is_a_day_off = any(meanings(part) in _WEEKEND for time in claim.times for part in time.parts)
    is_my_own = own.has("singular") and not own.has("sends")
    return is_chat or (is_a_day_off and is_my_own and not claim.is_agreed)


def _is_done_in_the_call(claim: Claim, commitment: Commitment) -> bool:
    if any(clause.has("in_call") for clause in claim.clauses):
        return not _is_for_another_day(claim)
    if claim.times:
        return False
    if _is_gone_over_together(claim, commitment):
        return True
    if any(
        said.has("in_call") and not said.keys for said in islice(claim.script.before(claim.clauses[0], 0), 1)
    ):
        return True  # "Bear with me, I'll check the stock."
    if claim.acceptance and _is_answered_on_the_spot(claim, commitment):
        return True
    following = islice(claim.script.after(claim.clauses[-1]), 3)
    shows = commitment.verb is not None and commitment.verb.means("presents")
    return shows or any(clause.has("in_call") and not clause.keys for clause in following)


def _is_gone_over_together(claim: Claim, commitment: Commitment) -> bool:
    """As "Let me read back my notes" and 我跟您对一下 are."""
    said = commitment.clause
    if not commitment.acts or not commitment.acts <= {"review"} or claim.request:
        return False
    if said.is_han:
        return any(a.means("object_first") and b.means("to_you") for a, b in pairwise(said.terms))
    return commitment.opening.means("lets") and not said.has("together", "to_you")


def _is_answered_on_the_spot(claim: Claim, request: Commitment) -> bool:
    """As "Could you give me your measurements?" "Sure, I'm five foot six." is."""
    if not request.verb or request.verb.means("sends") or not request.acts & {"send", "contact"}:
        return False
    said = [clause for clause in claim.acceptance if clause.turn == claim.acceptance[0].turn]
    promises = any(commitment_in(claim.script, clause) or clause.has("accepts") for clause in said)
    return not promises and any(clause.keys for clause in said)


def _is_timeless(claim: Claim, commitment: Commitment) -> bool:
    """With no day, 我们提供上门服务 and "a sensor trips and we'll send an alert" only describe."""
    if claim.times or claim.request:
        return False
    head = commitment.head
    if commitment.verb is None and commitment.kind == "promise":  # "You'll get a named account manager."
        return not head.has("to_me", "sends", "letter") and commitment.opening.means("delivery")
    if head.is_han:
        if commitment.opening.means("plural") and not head.has("to_you", "sends", "fronts_object", "future"):
            return True
        return not head.has("undertakes", "object_first", "to_you", "sends")
    if commitment.acts == {"handle"} and not first(commitment.rest, "determiner", "pronoun", "to_you"):
        return len(commitment.rest) == 2 and not commitment.rest[1].tags  # an idiom: one bare, unknown word
    is_light = commitment.kind == "offer" or (commitment.verb is not None and commitment.verb.means("light"))
    if (
        commitment.opening.means("plural")
        and is_light
        and not commitment.clause.has("to_you", "sends", "name")
    ):
        return not things(commitment.rest) - {"meeting", "slides"}
    before = claim.script.sentence(head.sentence)[max(head.place - 1, 0) : head.place]
    is_outcome = head.terms[0].means("and", "sequel")
    return is_outcome and any(clause.keys and not clause.has("self", "past", "yes") for clause in before)


def _seeks_consent(claim: Claim, commitment: Commitment) -> bool:
    clause = commitment.clause
    return clause.is_question or clause.terms[-1].means("softener")


def _answers_a_need(claim: Claim) -> bool:
    """As "I can send one" answers "Do you have a case study?"."""
    own = claim.clauses[0]
    asked = [clause for clause in islice(claim.script.before(own), 6) if clause.speaker != own.speaker][:2]
    return not own.is_question and any(clause.is_question and clause.keys & claim.topic for clause in asked)


def _is_for_another_day(claim: Claim) -> bool:
    return any(
        part.sense.calendar not in (None, (), ("today",), ("in",))
        for time in claim.times
        for part in time.parts
    )


def _pretence(claim: Claim, remarks: list[Remark]) -> Clause | None:
    own = claim.clauses[0]
    verb = claim.commitment.verb if claim.commitment else None
    for remark in remarks:
        said, cue = remark.clause, remark.clause.find("pretence")
        if remark.where == "trail" and said.turn <= own.turn + 2 and said.has("pretence", "pretence_ends"):
            return said
        is_the_thing = cue and verb and verb.start < cue.start and not cue.means("role_play")
        if cue and said.is_han and remark.where == "own" and cue is not said.body[0]:
            is_the_thing = any(term.words == cue.words for term in claim.wording)  # 把灾备演练记录发给您
        if remark.where in {"own", "lead"} and cue and not is_the_thing:  # unlike "I'll send an example"
            return said
    script = claim.script
    if not script.may_have(
        "pretence", max(script.start_of(own.turn - _STAGED_TURNS), own.start - 1_500), own.start
    ):
        return None
    for clause in islice(script.before(own, _STAGED_TURNS), 24):
        if clause.has("pretence_ends"):
            break
        if clause.has("unable"):
            continue  # "I won't pretend"
        if (clause.has("role_play") and not clause.has("past")) or (
            clause.has("pretence") and clause.turn == own.turn
        ):
            return clause
    return None
