"""A claim undone a few turns on, without being named: "Oh, hang on, I'm away. Call it Friday."

Until other business is raised, the claim is the only thing that such words could be about.
"""

from collections.abc import Iterator
from itertools import groupby, islice, pairwise, takewhile

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.findings.moved import another_day
from extraction.checks.languages import Tag
from extraction.checks.remarks import Remark, follows_another_plan, reaffirmed_in
from extraction.checks.terms import first
from extraction.checks.topics import acts, keys
from extraction.verdicts import Finding

_TURNS = 7
_CLAUSES = 40
_AN_ANSWER = 3  # clauses
_UNDOES: tuple[Tag, ...] = ("withdrawal", "drops", "handover", "change")
_BAD_NEWS: tuple[Tag, ...] = ("withdrawal", "caveat", "handover", "negation", "unable", "objection")


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    settled = reaffirmed_in(claim)
    if said := next((said for said in _undoings(claim) if said.turn > settled), None):
        message = phrase("Declined or taken back later: “%(words)s”", words=claim.words(said))
        yield claim.finding("retracted", message, said)


def _undoings(claim: Claim) -> Iterator[Clause]:
    turns = list(_turns_after(claim))
    for turn in turns:  # These need no help from the context.
        yield from (said for said in turn if said.has("unsays") or _will_not(claim, said))
        yield from _names_it_in_alarm(claim, turn)
    heard: list[Clause] = []
    volunteered: list[Clause] = []
    for whole in turns:
        turn = _until_another_subject(claim, whole)
        # The first words of an answer are about whatever was asked.
        unprompted = turn[_AN_ANSWER:] if _asks_of_another_thing(claim, heard) else turn
        yield from (said for said in _after(turn, "alarm") if _is_bad_news(said) or _undoes(claim, said))
        yield from (said for said in _after(unprompted, "turnabout", "surprise") if _undoes(claim, said))
        yield from (said for said in unprompted if _calls_it_off(claim, said) or _takes_it_over(claim, said))
        yield from (said for said in turn if _moves_it(claim, said))
        yield from _taken_aback_by(claim, volunteered, turn)
        if len(turn) < len(whole) or any(_is_another_plan(claim, said) for said in turn):
            return
        heard, volunteered = turn, unprompted


def _turns_after(claim: Claim) -> Iterator[list[Clause]]:
    later = islice(claim.script.after(claim.clauses[-1], _TURNS), _CLAUSES)
    among_the_parties = takewhile(lambda said: not claim.is_bystanders(said), later)
    return (list(turn) for _, turn in groupby(among_the_parties, key=lambda said: said.turn))


def _until_another_subject(claim: Claim, turn: list[Clause]) -> list[Clause]:
    """Up to a "by the way", or to where something else is called off."""
    for place, said in enumerate(turn):
        is_alarmed = any(clause.has("alarm") for clause in turn[: place + 1])
        drops_another = said.has(*_UNDOES) and _names_another_thing(claim, said) and not is_alarmed
        if (
            said.has("shift")
            or follows_another_plan(claim, said)
            or (drops_another and not _takes_it_over(claim, said))
        ):
            return turn[:place]
    return turn


def _asks_of_another_thing(claim: Claim, turn: list[Clause]) -> bool:
    named = frozenset().union(*(said.keys for said in turn))
    return any(said.is_question for said in turn) and bool(named) and not named & claim.topic


def _after(turn: list[Clause], *tags: Tag) -> list[Clause]:
    """The statements from the first that has a tag."""
    start = next((at for at, said in enumerate(turn) if said.has(*tags)), len(turn))
    return [said for said in turn[start:] if not said.is_question and not said.has("courtesy", "farewell")]


def _names_it_in_alarm(claim: Claim, turn: list[Clause]) -> Iterator[Clause]:
    """The thing comes up again, with no yes: "Come to think of it, leave the lintels be"."""
    for said in _after(turn, "alarm"):
        if said.keys & claim.heads and not said.has("yes", "will", "welcomes") and claim.commitment:
            yield said


def _is_another_plan(claim: Claim, said: Clause) -> bool:
    if not _names_another_thing(claim, said):
        return False
    if said.has("date") and claim.script.sentence(said.sentence)[-1].is_question:
        return True
    return commitment_in(claim.script, said) is not None and said.has("date", "to_you", "sends")


def _names_another_thing(claim: Claim, said: Clause) -> bool:
    """Unlike "sit on that envelope" and "don't touch anything", which need something to point at."""
    return bool(_object_of(said) - claim.said) and not said.has("pronoun") and not claim.has_its_verb(said)


def _object_of(said: Clause) -> frozenset[str]:
    """Without punctuation a clause may run on, so only the words beside a withdrawal say what it is of."""
    cue = said.find("withdrawal")
    at = said.terms.index(cue) if cue else 0
    beside = said.terms[max(at - 4, 0) : at + 4] if cue and not said.is_han else said.terms
    return keys(term for term in beside if not term.means("drops"))


def _is_bad_news(said: Clause) -> bool:
    return any(term.means(*_BAD_NEWS, "alone") and not term.means("alarm") for term in said.body)


def _undoes(claim: Claim, said: Clause) -> bool:
    if claim.times and another_day(claim, said) and len(said.keys - claim.said) <= 2:
        return not said.has("past") and not (said.has("to_you") and _is_another_plan(claim, said))
    cues = (term for term in said.body if not term.means("alarm"))
    is_negative = first(cues, *_UNDOES, "caveat", "unable") is not None or _forbids(said)
    return is_negative and not _names_another_thing(claim, said)


def _forbids(said: Clause) -> bool:
    """As "please don't touch anything" and 你别跑这一趟了 do."""
    opening = [term for term in said.body if not term.means("request", "adverb")][:2]
    return (said.is_han and first(opening[:1], "forbids") is not None) or any(
        do.means("echo") and no.means("negation") for do, no in pairwise(opening)
    )


def _calls_it_off(claim: Claim, said: Clause) -> bool:
    """As "Understood, we'll hold off" and 不用寄啦 do."""
    if not said.has("withdrawal", "handover") or said.has("courtesy") or said in claim.acceptance:
        return False
    if said.speaker == claim.speaker:
        return not _object_of(said) and not said.opens_with("to_you")
    return not said.keys or (said.is_han and claim.has_its_verb(said))


def _will_not(claim: Claim, said: Clause) -> bool:
    """Its own verb with a no, and nothing else for that to be of: "I shan't send ours", 省个快递费."""
    is_owners = said.speaker == claim.speaker and said.has("self")
    if is_owners and any(a.means("ongoing") and b.means("negation") for a, b in pairwise(said.terms)):
        # "I'm not paying anything."
        return bool(claim.acts & acts(said.terms)) or said.has("for_now", "pronoun")
    if said.keys - claim.said or said.has("courtesy") or said.is_question:
        return False
    if said.has("withdrawal") and said.is_han:
        return is_owners or claim.has_its_verb(said)
    return is_owners and said.has("unable", "withdrawal") and claim.has_its_verb(said)


def _takes_it_over(claim: Claim, said: Clause) -> bool:
    """As a colleague's "I'll steal that one" and 这图我画吧 do."""
    is_about_it = said.has("pronoun") or (said.is_han and said.opens_with("determiner"))
    steps_in = is_about_it and said.has("self", "to_me", "offer") and not said.has("past", "done")
    is_taken = steps_in or (said.has("handover") and not said.is_han)
    return is_taken and claim.commitment is not None and claim.is_a_colleagues(said)


def _moves_it(claim: Claim, said: Clause) -> bool:
    """Another day, with a word for moving or after the day that was promised."""
    if not claim.times or not another_day(claim, said) or said.terms[-1].means("perfect"):
        return False
    if said.has("past", "farewell") or (len(said.keys - claim.said) > 1 and not said.has("pronoun")):
        return False
    if said.has("change", "drops"):
        return True
    days = [term for term in said.terms if term.means("date")]
    return len(days) > 1 and another_day(claim, said) is not days[0]


def _taken_aback_by(claim: Claim, heard: list[Clause], turn: list[Clause]) -> Iterator[Clause]:
    """What the owner's "Oh. Okay." or "Oof." answers, where it holds a no or an alarm."""
    if not turn or turn[0].speaker != claim.speaker or not turn[0].terms[0].means("surprise", "alarm"):
        return
    if any(said.has("yes", "alarm") for said in turn[:2]) and not any(said.is_question for said in heard):
        yield from (said for said in heard if _is_bad_news(said) or said.has("for_now", "alarm"))
