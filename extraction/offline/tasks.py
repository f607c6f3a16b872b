"""Tasks: promises, accepted offers and accepted requests."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim, claim_for
from extraction.checks.commitments import Commitment, commitment_in
from extraction.checks.script import Script
from extraction.offline.proposals import Proposal, proposal, quote, text_of
from extraction.offline.titles import object_of, title_of


def tasks(script: Script) -> Iterator[Proposal]:
    seen = set()
    for clause in script:
        found = commitment_in(script, clause)
        if found is None or found.kind == "suggestion" or _moves_the_signing(found):
            continue
        claim = claim_for(script, [clause], found.rest, found)
        if _is_taken_on(claim) and (title := title_of(claim)):
            task = _task(claim, title)
            if (same := (title, task["owner"], task["due_phrase"])) not in seen:
                seen.add(same)
                yield task


def _moves_the_signing(found: Commitment) -> bool:
    """That is a change to the deal, and leaves nothing to do."""
    return found.clause.has("signing") and found.acts == {"revise"}


def _is_taken_on(claim: Claim) -> bool:
    """A request counts once accepted, unless the answer promises a thing of its own: the better task."""
    if claim.commitment is not claim.request:
        return True
    answers = (commitment_in(claim.script, clause) for clause in claim.acceptance)
    own = (found for found in answers if found and found.kind == "promise" and found.clause.has("date"))
    return bool(claim.acceptance) and not any(object_of(found) for found in own)


def _task(claim: Claim, title: str) -> Proposal:
    script = claim.script
    owner = script.people.speaking_as(claim.speaker)
    evidence = [quote(script, claim.clauses)]
    if claim.acceptance:
        evidence.append(quote(script, claim.acceptance[:1]))
    accepted, said = phrase("A request was accepted."), phrase("The speaker said that they would do this.")
    return proposal(
        "create_task",
        accepted if claim.acceptance else said,
        evidence,
        title=title,
        owner=owner.name if owner else claim.speaker,
        due_phrase=next((text_of(script, time.start, time.end) for time in claim.deadlines), None),
    )
