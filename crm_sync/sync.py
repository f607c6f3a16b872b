"""Brings the directory, and the state of generated tasks, up to date with an outside CRM."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.models import Role, User
from core.values import phrase
from crm_sync import connectors, mirror, tasks
from crm_sync.batches import batches
from crm_sync.connectors.base import CLOCK_MARGIN, Connector
from crm_sync.connectors.records import RemoteRecord, RemoteTask
from crm_sync.delivery.switch import CRM_SIGNED_OUT
from crm_sync.errors import RemoteError
from crm_sync.models import Company, Contact, Deal, Owner, SyncState, Task
from crm_sync.models.directory import Record, configured_crm
from crm_sync.models.outbox import IN_FLIGHT

R = TypeVar("R", bound=RemoteRecord)

SYNC = "sync-crm"
FULL_EVERY = timedelta(days=1)
REOPENABLE_FOR = timedelta(days=90)


def state() -> SyncState:
    return SyncState.objects.filter(crm=configured_crm()).first() or SyncState(crm=configured_crm())


@transaction.atomic
def request(*, actor: User) -> None:
    require(actor, Role.ADMIN)
    jobs.enqueue(SYNC)
    progress = _note(requested_at=timezone.now(), error=None)
    audit.record("crm.sync_requested", phrase("Asked for a full sync"), actor=actor, subject=progress)


def run() -> None:
    """What changed since the last sync; once a day, or when asked, everything."""
    if connectors.is_builtin():
        return
    crm, began, last = connectors.connect(patient=True), timezone.now(), state()
    is_full = last.is_requested or not last.fully_synced_at or began - last.fully_synced_at > FULL_EVERY
    since = last.synced_at - CLOCK_MARGIN if last.synced_at and crm.syncs_changes and not is_full else None
    try:
        _copy(Owner, crm.owners(), mirror.store_owners, whole=True)
        mirror.store_pipelines(list(crm.pipelines()))
        _copy(Company, crm.companies(since), mirror.store_companies, whole=not since)
        _copy(Contact, crm.contacts(since), mirror.store_contacts, whole=not since)
        _copy(Deal, crm.deals(since), partial(mirror.store_deals, read_at=began), whole=not since)
        _follow_tasks(crm, is_full)
    except RemoteError as error:
        _note(error=error.reason.model_dump())
        return
    except Exception:
        _note(error=phrase("The sync stopped at an unexpected error. The log says where.").model_dump())
        raise
    jobs.release(CRM_SIGNED_OUT, actor=None)
    _note(synced_at=began, fully_synced_at=began if is_full else last.fully_synced_at, error=None)


def _note(**values: object) -> SyncState:
    return SyncState.objects.update_or_create(crm=configured_crm(), defaults=values)[0]


def _copy(
    model: type[Record], records: Iterable[R], store: Callable[[Sequence[R]], None], *, whole: bool
) -> None:
    """After a whole listing, what it did not hold has been deleted."""
    current = model._default_manager.filter(crm=configured_crm(), archived=False)
    unseen = set(current.values_list("external_id", flat=True)) if whole else set()
    for batch in batches(records):
        store(batch)
        unseen -= {record.id for record in batch}
    for ids in batches(unseen):
        current.filter(external_id__in=ids).update(archived=True)


def _follow_tasks(crm: Connector, is_full: bool) -> None:
    followed = Q(confirmed__state="open")
    if is_full:
        followed |= Q(created_at__gte=timezone.now() - REOPENABLE_FOR)
    rows = Task.objects.filter(followed, crm=configured_crm()).exclude(external_id="")
    for batch in batches(list(rows.values_list("pk", "external_id"))):
        read_at = timezone.now()
        seen = {task.id: task for task in crm.read_tasks([id for _, id in batch])}
        _store_tasks({pk: seen.get(id) or RemoteTask.deleted(id) for pk, id in batch}, read_at)


@transaction.atomic
def _store_tasks(seen: dict[int, RemoteTask], read_at: datetime) -> None:
    for task in Task.objects.select_for_update(no_key=True).filter(pk__in=seen).order_by("pk"):
        before = task.confirmed
        tasks.observe(task, seen[task.pk])
        written_meanwhile = task.deliveries.filter(Q(state__in=IN_FLIGHT) | Q(settled_at__gte=read_at))
        if task.confirmed != before and not written_meanwhile.exists():
            tasks.refresh(task)
