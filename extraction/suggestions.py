"""Which deal a call is likely to be about. A suggestion is only ever shown: a person settles the link."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Q, QuerySet

from core.values import Phrase, phrase
from crm_sync.models import Company, Contact, Deal, Owner
from extraction import linking
from extraction.call import Call, Participant
from extraction.checks.people import People
from extraction.checks.spelling import is_han, words
from extraction.identity.sides import PUBLIC_MAIL
from extraction.models import Transcript

MOST_OF_THE_HOST = 300
MOST_OF_A_SEARCH = 60
MOST_TERMS = 12
MOST_CHARACTERS_HEARD = 100_000

_EVERYDAY = frozenset(
    words(
        "a an the and or of for to in on with at by from x vs re inc ltd llc co corp gmbh plc company group "
        "call meeting zoom sync intro demo review weekly check follow up next steps discovery kickoff "
        "new deal renewal expansion upsell pilot trial transcript recording personal room q1 q2 q3 q4"
    )
) | frozenset(map("".join, pairwise("股份有限公司集团科技技术项目沟通续约采购腾讯会议纪要文字记录原文")))


@dataclass(frozen=True)
class Suggestion:
    deal: Deal
    score: float
    reason: Phrase
    """The weightiest."""


@dataclass(frozen=True)
class _Clues:
    addressed: set[Deal]
    domains: set[str]
    title: set[str]
    heard: set[str]
    labels: list[str]
    hosts: set[int]


def for_call(transcript: Transcript, limit: int = 5) -> list[Suggestion]:
    clues = _clues(transcript)
    deals = _candidates(clues, transcript.title)
    names = {deal: _terms(deal.company.name if deal.company else "") | _terms(deal.name) for deal in deals}
    # A word that many customers' deals share, such as the product's name, says little about any.
    customers = {(term, deal.company_id or -deal.pk) for deal, terms in names.items() for term in terms}
    shared_by = Counter(term for term, _ in customers)
    found = []
    for deal in deals:
        if signs := _signs(deal, {term: 1 / shared_by[term] for term in names[deal]}, clues):
            strongest = max(signs, key=lambda sign: sign[0])
            found.append(Suggestion(deal, sum(weight for weight, _ in signs), strongest[1]))
    return sorted(found, key=lambda each: (-each.score, -each.deal.pk))[:limit]


def clear_favourite(transcript: Transcript) -> Suggestion | None:
    """The first, unless another is as likely."""
    found = for_call(transcript, limit=2)
    return found[0] if found and (len(found) == 1 or found[0].score > found[1].score) else None


def _signs(deal: Deal, terms: dict[str, float], clues: _Clues) -> list[tuple[float, Phrase]]:
    def share(said: set[str]) -> float:
        weight = sum(terms[term] for term in terms.keys() & said)
        return weight and (min(weight / 2, 1) + weight / sum(terms.values())) / 2

    contacts = list(deal.contacts.all())
    listed = People(
        Call(participants=[Participant(name=each.name) for each in contacts if each.name.strip()], turns=[])
    )
    signs = [
        (100 * (deal in clues.addressed), phrase("A participant is its contact")),
        (60 * any(_domain(each.email) in clues.domains for each in contacts), phrase("Same mail domain")),
        (60 * share(clues.title), phrase("Named in the title")),
        (25 * any(listed.named(label) for label in clues.labels), phrase("A speaker has a contact's name")),
        (30 * share(clues.heard), phrase("Named in the call")),
        (15 * (deal.owner_id in clues.hosts), phrase("One of the host's deals")),
    ]
    return [sign for sign in signs if sign[0]]


def _clues(transcript: Transcript) -> _Clues:
    guests: list[Participant] = [each for each in transcript.speakers if each.side != "seller"]
    address, seller = transcript.seller_address, transcript.seller
    is_host = Q(email=address) | Q(aliases__seller=address) if address else Q(pk__in=[])
    if seller and not address:
        is_host = Q(name__iexact=seller.name) | Q(aliases__seller=seller.name.lower())
    return _Clues(
        addressed=set(linking.deals_of(guests)[:MOST_OF_A_SEARCH]),
        domains={_domain(each.email) for each in guests if each.email} - PUBLIC_MAIL - {"", _domain(address)},
        title=_terms(" ".join([transcript.title, *(each.name for each in guests if "@" not in each.name)])),
        heard=_terms(" ".join(turn.text for turn in transcript.turns())[:MOST_CHARACTERS_HEARD]),
        labels=[each.name for each in guests[:MOST_TERMS]],
        hosts=set(Owner.objects.current().filter(is_host).values_list("pk", flat=True)),
    )


def _candidates(clues: _Clues, title: str) -> list[Deal]:
    deals = Deal.objects.current().exclude(stage__closes=True).order_by("-pk")
    terms = sorted(_terms(title), key=lambda term: (-len(term), term))[:MOST_TERMS]
    companies = Company.objects.filter(_any("name__icontains", terms))
    people = Contact.objects.current().filter(
        _any("name__iexact", clues.labels)
        | _any("email__endswith", [f"@{domain}" for domain in sorted(clues.domains)[:MOST_TERMS]])
    )
    wanted = {
        *(deal.pk for deal in clues.addressed),
        *_first(deals.filter(owner__in=clues.hosts), MOST_OF_THE_HOST),
        *_first(deals.filter(company__in=companies), MOST_OF_A_SEARCH),
        *_first(deals.filter(_any("name__icontains", terms)), MOST_OF_A_SEARCH),
        *_first(deals.filter(contacts__in=people), MOST_OF_A_SEARCH),
    }
    return list(deals.filter(pk__in=wanted).select_related("company", "stage").prefetch_related("contacts"))


def _first(deals: QuerySet[Deal], limit: int) -> list[int]:
    return list(deals.values_list("pk", flat=True)[:limit])


def _any(lookup: str, values: list[str]) -> Q:
    return Q(Q(pk__in=[]), *((lookup, value) for value in values), _connector=Q.OR)


def _domain(address: str) -> str:
    return address.rpartition("@")[2].lower()


def _terms(text: str) -> set[str]:
    """Words and, as Chinese has no spaces, pairs of its characters."""
    found = [word.removesuffix("'s") for word in words(text)]
    pairs = {first + second for first, second in pairwise(found) if is_han(first) and is_han(second)}
    return ({word for word in found if len(word) > 1 and not word.isdecimal()} | pairs) - _EVERYDAY
