"""A follow-up goes only to a participant with a known address, to whom it was promised."""

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.people import Person
from extraction.checks.terms import first
from extraction.verdicts import Finding


def check(claim: Claim, recipient: str) -> tuple[Person | None, list[Finding]]:
    named = [] if "@" in recipient else claim.script.people.named(recipient)
    if not named:
        message = phrase("%(name)s is not on the call.", name=recipient)
    elif len(named) > 1:
        message = phrase("More than one person on the call could be %(name)s.", name=recipient)
    elif not named[0].email:
        message = phrase("No address is known for %(name)s.", name=named[0].name)
    elif claim.commitment and not _is_promised_to(claim, named[0]):
        message = phrase(
            "The call does not show that a message was promised to %(name)s.", name=named[0].name
        )
    else:
        return named[0], []
    return named[0] if len(named) == 1 else None, [claim.finding("recipient_unsupported", message)]


def _is_promised_to(claim: Claim, person: Person) -> bool:
    assert claim.commitment
    people = claim.script.people
    sender = people.speaking_as(claim.speaker)
    if sender is None or sender == person or not claim.acts & {"send", "contact"} or sender.side == "buyer":
        return False
    names = [term for term in claim.terms if term.means("name")]
    if any(person in people.called(name) for name in names):
        return True
    if names and not first(claim.terms, "to_you", "to_me"):
        return False
    if claim.request:
        return people.speaking_as(claim.request.clause.speaker) == person
    return (sender.side is None or sender.side != person.side) and not _goes_elsewhere(claim)


def _goes_elsewhere(claim: Claim) -> bool:
    """As "I'll email your controller" does."""
    if first(claim.terms, "to_you"):
        return False
    return first(claim.terms, "receiver") is not None
