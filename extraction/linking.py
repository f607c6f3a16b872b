"""Finding a call's deal in the CRM directory."""

from collections.abc import Sequence

from core.errors import Invalid
from core.values import phrase
from crm_sync import directory
from crm_sync.models import Contact, Deal
from extraction.call import Call, Participant


def deal_of(call: Call) -> Deal | None:
    """The deal that the call names, or else the only open one that its participants belong to."""
    if named := _named_deal(call):
        return named
    if call.opportunity and call.opportunity.id:
        return None  # It names a deal that the CRM does not have: any other would be a guess.
    candidates = deals_of(call.participants)
    return candidates[0] if len(candidates) == 1 else None


def deal_called(id_or_name: str) -> Deal:
    deals = Deal.objects.current()
    found = list(deals.filter(external_id=id_or_name) or deals.filter(name__iexact=id_or_name.strip())[:2])
    if not found:
        raise Invalid(phrase("The CRM has no deal with the id or name “%(name)s”.", name=id_or_name))
    if len(found) > 1:
        raise Invalid(phrase("Several deals are called “%(name)s”. Give the id of one.", name=id_or_name))
    return found[0]


def contacts_of(participants: Sequence[Participant]) -> list[Contact]:
    addresses = [person.email.lower() for person in participants if person.email and person.side != "seller"]
    return list(Contact.objects.current().filter(email__in=addresses)) if addresses else []


def deals_of(participants: list[Participant]) -> list[Deal]:
    """Open deals that these people are contacts on or, failing that, that their company has."""
    contacts = contacts_of(participants)
    if not contacts:
        return []
    deals = Deal.objects.current().exclude(stage__closes=True).distinct()
    companies = [contact.company_id for contact in contacts if contact.company_id]
    return list(deals.filter(contacts__in=contacts)) or list(deals.filter(company__in=companies))


def _named_deal(call: Call) -> Deal | None:
    deal = call.opportunity
    if deal is None:
        return None
    if deal.id is None:
        namesakes = list(Deal.objects.current().filter(name__iexact=deal.name)[:2]) if deal.name else []
        return namesakes[0] if len(namesakes) == 1 else None
    return directory.adopt_deal(
        id=deal.id,
        name=deal.name,
        stage=deal.stage,
        stages=deal.stages,
        amount=deal.amount,
        currency=deal.currency,
        close_date=deal.close_date,
        next_step=deal.next_step,
        contacts=[
            (each.name, each.email) for each in call.participants if each.side == "buyer" and each.email
        ],
    )
