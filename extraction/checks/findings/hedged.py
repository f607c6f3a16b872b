"""A maybe is not a promise: "I'll try to", 再看看."""

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.remarks import Remark
from extraction.checks.subjects import takes_up_another_thing
from extraction.checks.terms import first
from extraction.checks.topics import keys
from extraction.verdicts import Finding

_SHORT = 5  # terms


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.clause.has("caveat", "hedge") and _weakens(claim, remark):
            said = remark.clause
            yield claim.finding("hedged", phrase("Not firm: “%(words)s”", words=claim.words(said)), said)


def _weakens(claim: Claim, remark: Remark) -> bool:
    said, caveat = remark.clause, remark.clause.has("caveat")
    if remark.elsewhere and (remark.where == "nearby" or takes_up_another_thing(claim, said)):
        return False
    if remark.where in {"trail", "nearby"} and _warns_of_another_thing(claim, said):
        return False
    match remark.where:
        case "own":
            return caveat or not (_is_what_it_is_for(said) or _ends_the_things_name(claim, said))
        case "lead":
            is_over = said.is_han and said.terms[-1].means("softener") and bool(said.keys - claim.said)
            if not (caveat or remark.names_it or said.is_han or claim.script.is_punctuated(said.turn)):
                return _is_open_ended(said) and not _is_set_apart(claim, said)
            return caveat or remark.points_at_it or not (is_over or _stands_alone(claim, said))
        case "trail":
            if remark.drifted:
                return caveat or remark.names_it or (not said.keys and not said.has("subject"))
            is_detail = said.has("describes", "so") or _describes_the_thing(said)
            if is_detail and said.keys - claim.said and not said.has("self", "date", "it_is"):
                return caveat  # "…so your team can try them"
            return caveat or remark.points_at_it or not is_detail
        case "reply":
            if said.has("welcomes") and claim.is_agreed and not claim.request and not said.keys:
                return False  # "Yes, that's the plan."
            if claim.is_promised and claim.is_agreed and said.has("self", "subject"):
                return caveat and not said.keys  # "Good, I might read it on the train."
            return (
                caveat
                or remark.names_it
                or (not remark.drifted and (not said.keys or claim.commitment is None))
            )
        case "nearby":
            is_owners = said.speaker == claim.speaker
            if caveat:
                is_about_it = remark.points_at_it or (
                    said.has("pronoun") and is_owners and not remark.drifted
                )
                return is_about_it and (is_owners or not remark.drifted)
            return is_owners and remark.is_afterthought and remark.alone and _says_nothing_else(claim, said)
        case "later":
            if caveat:
                return remark.points_at_it
            return remark.names_it and (not said.keys - claim.said or said.has("date"))
    return False


def _warns_of_another_thing(claim: Claim, clause: Clause) -> bool:
    """As "no promises on the battery" does, where the battery has just come up."""
    cue = clause.find("caveat")
    if cue is None or clause.is_han or clause.has("timing", "pronoun") or clause.keys & claim.said:
        return False
    named = keys(clause.terms[clause.terms.index(cue) + 1 :])
    since = takewhile(
        lambda said: said.sentence > claim.clauses[-1].sentence, islice(claim.script.before(clause), 4)
    )
    return any(said.keys & named for said in since)


def _is_what_it_is_for(clause: Clause) -> bool:
    """As 看看 is in 出一版给我们看看, after the act and its receiver."""
    hedges = [at for at, term in enumerate(clause.terms) if term.means("hedge")]
    return clause.is_han and all(
        at > 1
        and clause.terms[at - 1].means("to_me", "to_you")
        and clause.terms[at - 2].means("receiver", "sends")
        and first(clause.terms[: at - 1], "verb") is not None
        for at in hedges
    )


def _ends_the_things_name(claim: Claim, clause: Clause) -> bool:
    """As 预估 does in 用量预估我明天发, where the title ends in it too."""
    return all(
        following.means("self")
        and term is not clause.body[0]
        and [term.words] == [t.words for t in claim.wording[-1:]]
        for term, following in pairwise([*clause.terms, clause.terms[-1]])
        if term.means("hedge")
    )


def _describes_the_thing(clause: Clause) -> bool:
    """As "the file may be large" does."""
    return clause.opens_with("generic") or (
        clause.opens_with("definite") and first(clause.body[1:2], "generic") is not None
    )


def _says_nothing_else(claim: Claim, clause: Clause) -> bool:
    """As "Well, hopefully." does, unlike an "I think" that has only begun."""
    following = claim.script.sentence(clause.sentence)[clause.place + 1 : clause.place + 2]
    is_short = len(clause.body) <= _SHORT and not any(later.joint == "none" for later in following)
    return is_short and not clause.has("idle", "needs") and claim.is_finished(clause)


def _is_open_ended(clause: Clause) -> bool:
    """As "my hope is" is, and "i'd be the same" is not."""
    return first(clause.terms[-2:], "hedge") is not None or clause.terms[-1].means(
        "embeds", "relative", "it_is"
    )


def _is_set_apart(claim: Claim, clause: Clause) -> bool:
    between = takewhile(lambda said: said.start < claim.clauses[0].start, claim.script.after(clause))
    return any(said.has("subject") and not said.has("hedge") and len(said.body) > 1 for said in between)


def _stands_alone(claim: Claim, clause: Clause) -> bool:
    """As the first half of "The roller is probably worn, I'll send a new one" does."""
    is_statement = clause.has("auxiliary") or clause.is_han
    ends_there = next(claim.script.after(clause)).joint != "none" and not clause.terms[-1].means("hedge")
    return is_statement and ends_there and not clause.has("self", "condition") and len(clause.terms) > 4
