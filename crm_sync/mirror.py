"""Copies an outside CRM's records into the directory."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar

from django.db import transaction

from crm_sync.connectors.records import RemoteDeal, RemotePerson, RemotePipeline, RemoteRecord
from crm_sync.models import Company, Contact, Deal, Owner, Pipeline, Stage
from crm_sync.models.directory import AMOUNT_LIMIT, Record, configured_crm
from crm_sync.writes import DEAL_FIELDS

R = TypeVar("R", bound=Record)

CENT = Decimal("0.01")


def store_owners(owners: Sequence[RemotePerson]) -> None:
    _store(Owner, owners, [{"email": _address(owner)} for owner in owners])


def store_companies(companies: Sequence[RemoteRecord]) -> None:
    _store(Company, companies, [{} for _ in companies])


def store_contacts(contacts: Sequence[RemotePerson]) -> None:
    companies = _pks(Company, (contact.company_id for contact in contacts))
    extras = [{"email": _address(each), "company_id": companies.get(each.company_id)} for each in contacts]
    _store(Contact, contacts, extras)


@transaction.atomic
def store_pipelines(pipelines: Sequence[RemotePipeline]) -> None:
    _store(Pipeline, pipelines, [{} for _ in pipelines])
    pks, kept = _pks(Pipeline, (pipeline.id for pipeline in pipelines)), []
    for pipeline in pipelines:
        for position, stage in enumerate(pipeline.stages):
            values = {**_common(stage), "position": position, "closes": stage.closes}
            row, _ = Stage.objects.update_or_create(
                pipeline_id=pks[pipeline.id], external_id=stage.id, defaults=values
            )
            kept.append(row.pk)
    Pipeline.objects.current().exclude(pk__in=pks.values()).update(archived=True)
    Stage.objects.current().exclude(pk__in=kept).update(archived=True)


@transaction.atomic
def store_deals(deals: Sequence[RemoteDeal], read_at: datetime) -> None:
    """A field that changed here after `read_at` keeps its value: the CRM's answer is the older."""
    rows = Deal.objects.filter(crm=configured_crm(), external_id__in=[deal.id for deal in deals])
    locked = rows.select_for_update(no_key=True).order_by("pk").prefetch_related("stage", "contacts")
    known = {row.external_id: row for row in locked}
    stages = {
        (stage.pipeline.external_id, stage.external_id): stage
        for stage in Stage.objects.filter(crm=configured_crm()).select_related("pipeline")
    }
    owners = _pks(Owner, (deal.owner_id for deal in deals))
    companies = _pks(Company, (deal.company_id for deal in deals))
    contacts = _pks(Contact, (id for deal in deals for id in deal.contact_ids or []))
    for deal in deals:
        row = known.setdefault(deal.id, Deal(external_id=deal.id))
        values = {
            **_common(deal),
            "stage": stages.get((deal.pipeline_id or "", deal.stage_id or "")),
            "amount": _amount(deal.amount),
            "currency": deal.currency[:3],
            "close_date": deal.close_date,
            "next_step": deal.next_step,
            "owner_id": owners.get(deal.owner_id),
        }
        if deal.contact_ids is None:
            _update_deal(row, values, read_at)
            continue
        linked = {contact.pk for contact in row.contacts.all()} if row.pk else set()
        _update_deal(row, {**values, "company_id": companies.get(deal.company_id)}, read_at)
        if (wanted := {contacts[id] for id in deal.contact_ids if id in contacts}) != linked:
            row.contacts.set(wanted)


def _update_deal(row: Deal, values: dict[str, Any], read_at: datetime) -> None:
    newer = {field for field in DEAL_FIELDS if (at := row.changed_at(field)) and at > read_at}
    changes = {
        name: value for name, value in values.items() if name not in newer and getattr(row, name) != value
    }
    before = row.values()
    for name, value in changes.items():
        setattr(row, name, value)
    if row.pk:
        row.note_changes(before)
    if changes or not row.pk:
        row.save()


def _store(model: type[R], records: Sequence[RemoteRecord], extras: Sequence[dict[str, Any]]) -> None:
    # By id, since a record that moves between pages is listed twice.
    rows = {
        record.id: model(external_id=record.id, **_common(record), **extra)
        for record, extra in zip(records, extras, strict=True)
    }
    if rows:
        model._default_manager.bulk_create(
            rows.values(),
            update_conflicts=True,
            unique_fields=["crm", "external_id"],
            update_fields=["name", "archived", *extras[0]],
        )


def _common(record: RemoteRecord) -> dict[str, Any]:
    return {"name": (record.name or record.id)[:255], "archived": record.archived}


def _amount(amount: Decimal | None) -> Decimal | None:
    """One mistyped amount that the column cannot hold must not stop every sync."""
    return None if amount is None or abs(amount) >= AMOUNT_LIMIT else amount.quantize(CENT)


def _address(person: RemotePerson) -> str:
    return person.email.strip().lower()[:254]


def _pks(model: type[Record], ids: Iterable[str | None]) -> dict[str | None, int]:
    rows = model._default_manager.filter(crm=configured_crm(), external_id__in={id for id in ids if id})
    return dict(rows.values_list("external_id", "pk"))
