"""What the rest of the product asks of the directory. Nothing here makes a request."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet

from core import audit
from core.access import require
from core.models import Role, User
from core.values import phrase
from crm_sync import connectors, sms
from crm_sync.models import Contact, CrmOptions, Deal, Owner, OwnerAlias, Pipeline, Stage
from crm_sync.models.directory import configured_crm

STOCK_STAGES = ("Discovery", "Qualification", "Proposal", "Negotiation", "Closed Won", "Closed Lost")

_CLOSING = re.compile(
    r"(?<![a-z])(closed|won|lost|churned|disqualified|abandoned)(?![a-z])|^(contract )?signed$"
    r"|赢单|输单|丢单|失单|已签约|已签单|已关闭|已流失|战败|贏單|輸單|丟單|已簽約|已關閉"
    r"|(?<![待未将將预預])成交(?!中|前|意向)|^(流失|关闭|失败|无效)$",
    re.IGNORECASE,
)


def supports(kind: str, field: str | None = None) -> bool:
    """Whether a kind of write can be made, and for a deal update, to that field."""
    if kind == "sms":
        return sms.is_configured()
    if kind == "deal_update":
        return field is None or field in connectors.configured().deal_fields
    return kind in ("new_task", "task_edit", "task_cancel", "new_ticket", "email")


def reminder_date(today: date) -> date | None:
    """The date for a task that has none agreed, where the CRM demands one."""
    if not connectors.configured().demands_due_date:
        return None
    day, left = today, CrmOptions.load().reminder_days
    while left:
        day += timedelta(days=1)
        left -= day.weekday() < 5
    return day


def owner_for(name: str, email: str | None) -> Owner | None:
    """A seller's owner in the CRM. A seller who has none is remembered, for an admin to match."""
    owner = _find_owner(name, email)
    if sellers := _spellings(name, email):
        if owner is None:
            OwnerAlias.objects.get_or_create(seller=sellers[0], defaults={"name": name[:255]})
        elif (unmatched := OwnerAlias.objects.filter(seller=sellers[0], owner=None)).exists():
            unmatched.delete()
    return owner


def owner_choices(owners: QuerySet[Owner], most: int | None = None) -> list[tuple[str, str]]:
    """Ids and labels for a picker, by name. Namesakes are told apart by their addresses."""
    rows = owners.order_by("name", "email").values_list("external_id", "name", "email")[:most]
    bearers = Counter(name for _, name, _ in rows)
    return [(key, f"{name} ({email or key})" if bearers[name] > 1 else name) for key, name, email in rows]


def adopt_seller(name: str, email: str | None) -> Owner | None:
    """Like `owner_for`, but the built-in CRM adds a seller whom it does not know."""
    sellers = _spellings(name, email)
    if connectors.is_builtin() and sellers and _find_owner(name, email) is None:
        if not email and Owner.objects.current().filter(name__iexact=name.strip()).exists():
            return owner_for(name, email)  # Several have this name, and an admin must say which.
        values = {"name": (name.strip() or sellers[0])[:255], "email": (email or "").strip()[:254]}
        Owner.objects.get_or_create(crm=configured_crm(), external_id=_id_of(sellers[0]), defaults=values)
    return owner_for(name, email)


@transaction.atomic
def adopt_deal(
    *,
    id: str,
    name: str | None = None,
    stage: str | None = None,
    stages: Sequence[str] | None = None,
    amount: Decimal | str | None = None,
    currency: str | None = None,
    close_date: date | None = None,
    next_step: str | None = None,
    contacts: Sequence[tuple[str, str]] | None = None,
) -> Deal | None:
    """The deal with this id, untouched. The built-in CRM adds one that it does not know.

    `contacts` are pairs of name and address.
    """
    known = Deal.objects.current().filter(external_id=id).first()
    if known or not connectors.is_builtin():
        return known
    deal, created = Deal.objects.get_or_create(
        crm=configured_crm(),
        external_id=id,
        defaults={
            "name": (name or id)[:255],
            "stage": _stage_in(stages or STOCK_STAGES, stage),
            "amount": None if amount is None or amount == "" else Decimal(amount),
            "currency": (currency or "").upper()[:3],
            "close_date": close_date or None,
            "next_step": next_step or "",
        },
    )
    if created:
        deal.contacts.set(adopt_contact(name, email, id) for name, email in contacts or [] if name or email)
    return None if deal.archived else deal


def adopt_contact(name: str, email: str | None, deal_id: str) -> Contact:
    """The built-in CRM's contact with this address or, without one, with this name on this deal."""
    address = (email or "").strip().lower()[:254]
    if address and (known := Contact.objects.current().filter(email=address).first()):
        return known
    contact, _ = Contact.objects.get_or_create(
        crm=configured_crm(),
        external_id=_id_of(address or f"{deal_id}\n{name}"),
        defaults={"name": (name or address)[:255], "email": address},
    )
    return contact


def pipeline_of(stages: Sequence[str]) -> Pipeline:
    """The built-in CRM's pipeline that began with these stages."""
    names = list(dict.fromkeys(name.strip()[:255] for name in stages if name.strip()))
    pipeline, created = Pipeline.objects.get_or_create(
        crm=configured_crm(),
        external_id=_id_of("\n".join(names)),
        defaults={"name": " → ".join(dict.fromkeys(names[:1] + names[-1:]))[:255]},
    )
    if created:
        Stage.objects.bulk_create(
            Stage(pipeline=pipeline, name=name, position=position, closes=bool(_CLOSING.search(name)))
            for position, name in enumerate(names)
        )
    return pipeline


@transaction.atomic
def match_seller(seller: str, owner: Owner | None, *, actor: User) -> None:
    """`seller` is an address or a name."""
    require(actor, Role.ADMIN)
    alias, _ = OwnerAlias.objects.update_or_create(
        seller=_spellings(seller, None)[0], defaults={"owner": owner}
    )
    summary = phrase("Changed which CRM owner a seller is") if owner else phrase("Unmatched a seller")
    audit.record("crm.seller_matched", summary, actor=actor, subject=alias)


@transaction.atomic
def set_time_zone(owner: Owner, time_zone: str, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    owner.time_zone = time_zone
    owner.save(update_fields=["time_zone"])
    audit.record("crm.time_zone_set", phrase("Changed an owner's time zone"), actor=actor, subject=owner)


@transaction.atomic
def set_reminder_days(days: int, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    options, _ = CrmOptions.objects.update_or_create(pk=1, defaults={"reminder_days": days})
    summary = phrase("Set the reminder to %(days)s business days", days=days)
    audit.record("crm.reminder_set", summary, actor=actor, subject=options)


def _find_owner(name: str, email: str | None) -> Owner | None:
    owners, address = Owner.objects.current(), (email or "").strip().lower()
    named = owners.filter(name__iexact=name.strip())
    if address and connectors.is_builtin():
        named = named.filter(email="")  # Here a namesake with another address is another person.
    candidates = [owners.filter(email=address)] if address else []
    candidates += [owners.filter(aliases__seller=seller) for seller in _spellings(name, email)]
    for rows in [*candidates, named]:
        if len(found := rows[:2]) == 1:
            return found[0]
    return None


def _spellings(name: str, email: str | None) -> list[str]:
    return [text.strip().lower()[:255] for text in (email, name) if text and text.strip()]


def _stage_in(stages: Sequence[str], name: str | None) -> Stage | None:
    """The named stage, which joins the pipeline if it is not one of them; with no name, the first."""
    wanted = (name or "").strip()[:255]
    if wanted and wanted.casefold() not in (stage.strip().casefold() for stage in stages):
        stages = [*stages, wanted] if _CLOSING.search(wanted) else [wanted, *stages]
    pipeline = pipeline_of(stages)
    rows = list(pipeline.stages.filter(archived=False))
    if not wanted:
        return next(iter(rows), None)
    found = next((row for row in rows if row.name.casefold() == wanted.casefold()), None)
    return found or pipeline.stages.create(name=wanted, closes=bool(_CLOSING.search(wanted)))


def _id_of(text: str) -> str:
    """The same for two calls that arrive together, so that they add one record between them."""
    return sha256(text.encode()).hexdigest()[:12]
