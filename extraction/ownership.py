"""Which calls and CRM records are a seller's own. Intake needs this too; `review.access` builds on it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from core.models import User
from crm_sync.models import Company, Contact, Deal, Owner
from extraction.models import CallSeller, Transcript


def calls_for(user: User) -> QuerySet[Transcript]:
    calls = Transcript.objects.all()
    return calls if user.is_reviewer else calls.filter(pk__in=call_ids_of(user))


def call_ids_of(seller: User) -> QuerySet[CallSeller, int]:
    return CallSeller.objects.filter(address=seller.address).values_list("transcript", flat=True)


def deals_for(user: User) -> QuerySet[Deal]:
    """A seller's are those that they own, those of their calls, and those that are nobody's yet."""
    if user.is_reviewer:
        return Deal.objects.all()
    owners = Owner.objects.filter(Q(email=user.address) | Q(aliases__seller=user.address))
    is_free = Q(owner=None) & ~Exists(CallSeller.objects.filter(transcript__deal=OuterRef("pk")))
    return Deal.objects.filter(Q(owner__in=owners) | Q(pk__in=calls_for(user).values("deal")) | is_free)


def companies_for(user: User) -> QuerySet[Company]:
    if user.is_reviewer:
        return Company.objects.all()
    # Asked of each company in turn: listing a seller's deals means reading every deal.
    has_their_deal = Exists(deals_for(user).filter(company=OuterRef("pk")))
    return Company.objects.filter(Q(has_their_deal) | Q(pk__in=calls_for(user).values("company")))


def contacts_for(user: User) -> QuerySet[Contact]:
    if user.is_reviewer:
        return Contact.objects.all()
    on_their_deal = Exists(deals_for(user).filter(contacts=OuterRef("pk")))
    at_their_company = Exists(companies_for(user).filter(pk=OuterRef("company")))
    return Contact.objects.filter(
        Q(on_their_deal) | Q(pk__in=calls_for(user).values("contact")) | Q(at_their_company)
    )


def may_see(user: User | None, record: Transcript | Deal | Contact | Company) -> bool:
    """Without a user, it is the system that asks."""
    if user is None or user.is_reviewer:
        return True
    if isinstance(record, Transcript):
        return user.address in record.seller_addresses
    if isinstance(record, Deal):
        return deals_for(user).filter(pk=record.pk).exists()
    records = contacts_for(user) if isinstance(record, Contact) else companies_for(user)
    return records.filter(pk=record.pk).exists()
