"""A promise that someone else goes on to take over."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment, commitment_in
from extraction.checks.findings.owner import delegate
from extraction.checks.remarks import Remark, afterwards
from extraction.checks.subjects import has_its_own_topic
from extraction.checks.terms import first
from extraction.checks.topics import acts, keys
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in afterwards(remarks) if claim.commitment else []:
        if _hands_over(claim, remark):
            message = phrase(
                "Someone else may have taken it on: “%(words)s”", words=claim.words(remark.clause)
            )
            yield claim.finding("retracted", message, remark.clause)


def _hands_over(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    is_close = remark.is_in_the_exchange or remark.is_afterthought
    is_a_reassurance = remark.where == "trail" and said.opens_with("to_you")  # 您不用管了
    is_a_blessing = (
        remark.where == "reply"
        and said.is_han
        and said.has("to_you")
        and not said.has("self", "name", "negation")
    )
    if is_a_blessing and claim.is_from_the_other_side(said):  # 那就交给你们了
        return False
    if (cue := said.find("handover")) and said not in claim.acceptance and not is_a_reassurance:
        if said.is_han and not remark.names_it and keys(said.terms[: said.terms.index(cue)]):
            return False  # 图纸归我
        return is_close or (
            remark.points_at_it and (remark.where == "later" or said.has("name", "turnabout"))
        )
    if said.has("alone") and said.has("self", "offer") and remark.where == "reply" and not claim.is_agreed:
        return True
    offers_the_act = said.has("self") and bool(acts(said.terms) & claim.acts) and claim.is_a_colleagues(said)
    if not remark.points_at_it or not (is_close or remark.names_it or offers_the_act):
        return False
    if _puts_a_colleague_forward(claim, said) or (
        delegate(claim, said) and acts(said.terms) & (claim.acts | {"handle"})
    ):
        return True
    found = commitment_in(claim.script, said)
    if found is None or said in claim.acceptance or (not remark.names_it and has_its_own_topic(claim, said)):
        return False
    asks_for_it = (
        found.kind == "request" and remark.names_it and said.has("to_me") and claim.is_a_colleagues(said)
    )
    if asks_for_it or (said.has("alone") and said.speaker != claim.speaker):
        return True
    return bool(found.acts & (claim.acts | {"handle"})) and _binds_another(claim, remark, found)


def _puts_a_colleague_forward(claim: Claim, said: Clause) -> bool:
    """As "Joel can" and "Joel's the one sending it" do."""
    if not said.lead_in or not said.lead_in[-1].means("name") or not said.opens_with("auxiliary", "will"):
        return False
    people = claim.script.people
    owner, named = people.speaking_as(claim.speaker), people.called(said.lead_in[-1])
    is_colleague = owner is not None and owner not in named and any(p.side == owner.side for p in named)
    return is_colleague and (len(said.body) == 1 or bool(acts(said.terms) & (claim.acts | {"handle"})))


def _binds_another(claim: Claim, remark: Remark, found: Commitment) -> bool:
    said, people = remark.clause, claim.script.people
    owner = people.speaking_as(claim.speaker)
    if found.kind == "request":
        if found.opening.means("name"):
            return owner not in people.called(found.opening)
        is_a_recap = found.opening is found.verb and not said.has("pronoun")  # "Quote from me on Friday."
        return said.speaker == claim.speaker and not is_a_recap
    speaker = people.speaking_as(said.speaker)
    if not speaker or not owner or (speaker.side and speaker.side == owner.side):
        return said.speaker != claim.speaker
    passes_it_on = first(found.rest, "receiver") or said.keys - claim.said  # "I'll forward it to finance."
    if speaker == owner or passes_it_on or remark.where == "nearby" or said.has("hedge"):
        return False
    is_the_same_act = claim.has_its_verb(said) and bool(said.keys & claim.topic or speaker.side is None)
    return found.acts == {"handle"} or is_the_same_act
