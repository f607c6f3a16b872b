"""A task belongs to the one who committed, and to nobody else."""

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.commitments import addressees
from extraction.checks.people import Person
from extraction.verdicts import Finding


def check(claim: Claim, owner: str | None) -> tuple[str | None, list[Finding]]:
    people = claim.script.people
    named = people.named(owner) if owner else []
    bound = people.speaking_as(claim.speaker)
    if not owner or not owner.strip():
        message = phrase("No owner is named.")
    elif not named:
        message = phrase("%(name)s is not on the call.", name=owner)
    elif len(named) > 1:
        message = phrase("More than one person on the call could be %(name)s.", name=owner)
    elif bound is None:
        message = phrase("The call does not show who took this on.")
    elif bound != named[0]:
        message = phrase("%(speaker)s took this on, not %(name)s.", speaker=bound.name, name=owner)
    elif not _was_asked(claim, bound):
        message = phrase("The request was put to someone other than %(name)s.", name=bound.name)
    else:
        return bound.name, []
    return None, [claim.finding("owner_unsupported", message, next(iter(claim.acceptance), None))]


def _was_asked(claim: Claim, person: Person) -> bool:
    request = claim.commitment
    if not request or request.kind != "request":
        return True
    names = (
        [request.opening] if request.opening.means("name") else list(addressees(claim.script, request.head))
    )
    return not names or any(person in claim.script.people.named(" ".join(name.words)) for name in names)
