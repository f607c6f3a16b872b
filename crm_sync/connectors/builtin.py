"""The built-in CRM: the directory's own rows, with tasks and tickets beside them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet

from core.values import phrase
from crm_sync.connectors.base import Connector, Creation
from crm_sync.connectors.records import (
    Check,
    Found,
    Receipt,
    RemoteDeal,
    RemotePerson,
    RemotePipeline,
    RemoteRecord,
    RemoteTask,
    SentMail,
)
from crm_sync.errors import Missing, NotTaken, Refused
from crm_sync.http import JUST_CHANGED
from crm_sync.models import Company, Contact, CrmTask, Deal, LoggedMail, Owner, Stage, Ticket
from crm_sync.models.directory import AMOUNT_LIMIT, Record
from crm_sync.writes import DealField, NewTask, NewTicket, TaskFields

R = TypeVar("R", bound=Record)

LONGEST_TITLE = 255


class Builtin(Connector):
    label = "Countersign"

    def checks(self) -> Iterator[Check]:
        yield Check(name="CRM", ok=True, detail=phrase("The built-in CRM is in use."))

    # The directory is this CRM, so a sync has nothing to fetch.

    def owners(self) -> list[RemotePerson]:
        return []

    def pipelines(self) -> list[RemotePipeline]:
        return []

    def companies(self, since: datetime | None) -> list[RemoteRecord]:
        return []

    def contacts(self, since: datetime | None) -> list[RemotePerson]:
        return []

    def deals(self, since: datetime | None) -> list[RemoteDeal]:
        return []

    def read_deal(self, id: str) -> RemoteDeal:
        return _remote_deal(_get(Deal.objects.current(), id))

    @transaction.atomic
    def update_deal(
        self, deal: RemoteDeal, field: DealField, value: str | None, side_values: Mapping[str, Any]
    ) -> None:
        row = _get(Deal.objects.current().select_for_update(no_key=True), deal.id)
        if _remote_deal(row) != deal:
            raise NotTaken(JUST_CHANGED)
        before = row.values()
        match field:
            case "stage":
                stages = Stage.objects.current().filter(pipeline__external_id=deal.pipeline_id)
                row.stage = _linked(stages, value)
            case "amount":
                row.amount = Decimal(value) if value else None
                if row.amount and abs(row.amount) >= AMOUNT_LIMIT:
                    raise Refused(phrase("An amount can have at most 15 digits before the point."))
            case "close_date":
                row.close_date = date.fromisoformat(value) if value else None
            case "next_step":
                row.next_step = value or ""
        row.note_changes(before)
        row.save()

    def enforces_key(self, kind: Creation) -> bool:
        return True

    def create_task(self, write: NewTask, key: str) -> Receipt:
        task, _ = CrmTask.objects.get_or_create(
            key=key,
            defaults={
                "title": _title(write.title),
                "description": write.description,
                "assignee": _linked(Owner.objects.current(), write.assignee_id),
                "waiting_on": (write.waiting_on_owner and write.owner) or "",
                "due_date": write.due_date,
                "deal": _linked(Deal.objects.current(), write.deal_id),
                "contact": _linked(Contact.objects.current(), write.contact_id),
                "company": _linked(Company.objects.current(), write.company_id),
                "source": write.source.model_dump(),
            },
        )
        return Receipt(id=str(task.pk))

    def find_tasks(self, write: NewTask, key: str, since: datetime) -> Found:
        return Found(receipts=[Receipt(id=str(task.pk)) for task in CrmTask.objects.filter(key=key)])

    def read_tasks(self, ids: Sequence[str]) -> list[RemoteTask]:
        tasks = CrmTask.objects.filter(pk__in=[id for id in ids if id.isdecimal()])
        return [remote_task(task) for task in tasks.select_related("assignee")]

    @transaction.atomic
    def update_task(self, task: RemoteTask, changes: Mapping[str, Any], *, is_reminder: bool = False) -> None:
        row, fields = _unchanged(task), task.fields.model_copy(update=changes)
        row.title, row.due_date = _title(fields.title), fields.due_date
        if "assignee_id" in changes:
            row.assignee = _linked(Owner.objects.current(), fields.assignee_id)
        row.save()

    @transaction.atomic
    def cancel_task(self, task: RemoteTask) -> None:
        row = _unchanged(task)
        row.state = "cancelled"
        row.save()

    def create_ticket(self, write: NewTicket, key: str) -> Receipt:
        ticket, _ = Ticket.objects.get_or_create(
            key=key,
            defaults={
                "title": _title(write.title),
                "description": write.description,
                "priority": write.priority,
                "team": write.team,
                "customer_id": write.customer_id or "",
                "source": write.source.model_dump(),
            },
        )
        return Receipt(id=str(ticket.pk), number=ticket.number)

    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found:
        tickets = Ticket.objects.filter(key=key)
        return Found(receipts=[Receipt(id=str(ticket.pk), number=ticket.number) for ticket in tickets])

    def log_mail(self, mail: SentMail) -> None:
        contact = _get(Contact.objects.current(), mail.contact_id)
        values = {"title": mail.subject[:LONGEST_TITLE], "body": mail.body, "created_at": mail.sent_at}
        LoggedMail.objects.get_or_create(key=mail.key, defaults={"contact": contact, **values})

    def has_logged(self, mail: SentMail) -> bool:
        return LoggedMail.objects.filter(key=mail.key).exists()


def remote_task(task: CrmTask) -> RemoteTask:
    assignee_id = task.assignee.external_id if task.assignee else None
    fields = TaskFields(title=task.title, assignee_id=assignee_id, due_date=task.due_date)
    return RemoteTask.model_validate({"id": str(task.pk), "fields": fields, "state": task.state})


def _remote_deal(deal: Deal) -> RemoteDeal:
    return RemoteDeal(
        id=deal.external_id,
        name=deal.name,
        pipeline_id=deal.stage.pipeline.external_id if deal.stage else None,
        stage_id=deal.stage.external_id if deal.stage else None,
        amount=deal.amount,
        close_date=deal.close_date,
        next_step=deal.next_step,
    )


def _unchanged(task: RemoteTask) -> CrmTask:
    row = CrmTask.objects.select_for_update().get(pk=task.id)
    if remote_task(row) != task:
        raise NotTaken(JUST_CHANGED)
    return row


def _title(title: str) -> str:
    if len(title) > LONGEST_TITLE:
        raise Refused(phrase("A title can have at most %(limit)s characters.", limit=LONGEST_TITLE))
    return title


def _get(rows: QuerySet[R], id: str) -> R:
    if row := rows.filter(external_id=id).first():
        return row
    raise Missing(phrase("The CRM has no record %(id)s.", id=id))


def _linked(rows: QuerySet[R], id: str | None) -> R | None:
    return _get(rows, id) if id else None
