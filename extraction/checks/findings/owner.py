"""A task belongs to the one who committed, and to nobody else."""

from itertools import pairwise

from core.values import phrase
from extraction.checks.answers import addressees
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.people import Person
from extraction.checks.terms import first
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
    elif other := _left_to_another(claim):
        message = phrase("%(speaker)s took this on, not %(name)s.", speaker=other.name, name=owner)
    else:
        return bound.name, []
    return None, [claim.finding("owner_unsupported", message, next(iter(claim.acceptance), None))]


def delegate(claim: Claim, clause: Clause) -> Person | None:
    """Whom a clause puts in the owner's place: "I'll have Joel send it", 让周凯发."""
    people = claim.script.people
    for at, (verb, name) in enumerate(pairwise(clause.terms)):
        if verb.means("delegates") and name.means("name", "honorific"):
            ahead = [
                term for term in clause.terms[at + 1 : at + 5] if not term.means("infinitive", "honorific")
            ]
            named = people.called(ahead[0]) if ahead else []
            acts = clause.is_han or first(ahead[1:2], "verb")
            if acts and named and people.speaking_as(claim.speaker) not in named:
                return named[0]
    return None


def _left_to_another(claim: Claim) -> Person | None:
    """A title may still be the asking: "Ask Joel to send it"."""
    titled = [claim.script.people.called(term) for term in claim.wording if term.means("name")]
    found = (delegate(claim, clause) for clause in claim.clauses)
    return next((person for person in found if person and not any(person in named for named in titled)), None)


def _was_asked(claim: Claim, person: Person) -> bool:
    request = claim.commitment
    if not request or request.kind != "request":
        return True
    names = (
        [request.opening] if request.opening.means("name") else list(addressees(claim.script, request.head))
    )
    return not names or any(person in claim.script.people.called(name) for name in names)
