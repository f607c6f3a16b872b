"""Salesforce. An update is conditional on the record's last change, and a unique field can hold the key."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar

from django.utils.http import http_date
from django.utils.text import Truncator

from core.values import phrase
from crm_sync.batches import batches
from crm_sync.connectors import notes
from crm_sync.connectors.base import CLOCK_MARGIN, Connector, Creation, key_check
from crm_sync.connectors.records import (
    Check,
    Found,
    Receipt,
    RemoteDeal,
    RemotePerson,
    RemotePipeline,
    RemoteRecord,
    RemoteStage,
    RemoteTask,
    SentMail,
)
from crm_sync.connectors.salesforce_api import DATA, Record, SalesforceApi, literal
from crm_sync.errors import Denied, Missing, NotTaken, RemoteError
from crm_sync.http import JUST_CHANGED, preparing, segment
from crm_sync.settings import CrmSettings
from crm_sync.writes import DealField, NewTask, NewTicket, TaskFields

V = TypeVar("V", RemoteDeal, RemoteTask)

KEY = "Countersign_Key__c"
PIPELINE = "opportunities"
RECENT_SECONDS = 2

CREATED: dict[Creation, str] = {"new_task": "Task", "new_ticket": "Case"}
DEAL = {"stage": "StageName", "amount": "Amount", "close_date": "CloseDate", "next_step": "NextStep"}
FOLLOW_THE_STAGE = ("Probability", "ForecastCategoryName")
TASK = {"title": "Subject", "assignee_id": "OwnerId", "due_date": "ActivityDate"}
PRIORITIES = {"low": "Low", "medium": "Medium", "high": "High", "urgent": "High"}

NEEDED = {
    "Account": ("", ["Name"]),
    "Contact": ("", ["Name", "Email", "AccountId"]),
    "Opportunity": ("updateable", list(DEAL.values())),
    "Task": ("createable", [*TASK.values(), "Description", "WhatId", "WhoId"]),
    "Case": ("createable", ["Subject", "Description", "Priority"]),
}

_is_id = re.compile(r"[0-9A-Za-z]{15}([0-9A-Za-z]{3})?").fullmatch


class Salesforce(Connector):
    label = "Salesforce"
    syncs_changes = True

    def __init__(self, options: CrmSettings, *, patient: bool = False) -> None:
        super().__init__(options)
        self.api = SalesforceApi(options, patient=patient)

    def checks(self) -> Iterator[Check]:
        self.schema.forget()
        self.api.expect_json(f"{DATA}/sobjects/User/describe")
        missing = [
            f"{kind}.{name}"
            for kind, (right, names) in NEEDED.items()
            for name in names
            if not self._fields(kind).get(name, {}).get(right or "name")
        ]
        if missing:
            detail = phrase(
                "Give the app's user access to these fields: %(fields)s.", fields=", ".join(missing)
            )
        else:
            detail = phrase("Connected, with every field that is needed.")
        yield Check(name=self.label, ok=not missing, detail=detail)
        yield from (key_check(self, kind, KEY) for kind in CREATED)

    def owners(self) -> Iterator[RemotePerson]:
        soql = "SELECT Id, Name, Email FROM User WHERE IsActive = true AND UserType = 'Standard'"
        for row in self.api.query(soql):
            yield RemotePerson(id=row["Id"], name=row["Name"], email=row["Email"] or "")

    def pipelines(self) -> list[RemotePipeline]:
        soql = "SELECT ApiName, MasterLabel, IsClosed FROM OpportunityStage WHERE IsActive = true"
        stages = [
            RemoteStage(id=row["ApiName"], name=row["MasterLabel"], closes=row["IsClosed"])
            for row in self.api.query(f"{soql} ORDER BY SortOrder")
        ]
        return [RemotePipeline(id=PIPELINE, name="Opportunities", stages=stages)]

    def companies(self, since: datetime | None) -> Iterator[RemoteRecord]:
        for row in self._listed("Account", "Id, IsDeleted, Name", since):
            yield RemoteRecord(id=row["Id"], name=row["Name"], archived=row["IsDeleted"])

    def contacts(self, since: datetime | None) -> Iterator[RemotePerson]:
        for row in self._listed("Contact", "Id, IsDeleted, Name, Email, AccountId", since):
            yield RemotePerson(
                id=row["Id"],
                name=row["Name"],
                email=row["Email"] or "",
                company_id=row["AccountId"],
                archived=row["IsDeleted"],
            )

    def deals(self, since: datetime | None) -> Iterator[RemoteDeal]:
        for batch in batches(self._listed("Opportunity", self._deal_columns(), since), 200):
            contacts: dict[str, list[str]] = {row["Id"]: [] for row in batch}
            soql = "SELECT OpportunityId, ContactId FROM OpportunityContactRole WHERE OpportunityId IN "
            for role in self.api.query(soql + literal(contacts)):
                contacts[role["OpportunityId"]].append(role["ContactId"])
            yield from (_deal(row).model_copy(update={"contact_ids": contacts[row["Id"]]}) for row in batch)

    def read_deal(self, id: str) -> RemoteDeal:
        for row in self.api.query(f"SELECT {self._deal_columns()} FROM Opportunity WHERE Id = {literal(id)}"):
            return _deal(row)
        raise Missing(phrase("The CRM has no record %(id)s.", id=id))

    def update_deal(
        self, deal: RemoteDeal, field: DealField, value: str | None, side_values: Mapping[str, Any]
    ) -> None:
        sent = float(value) if field == "amount" and value else value
        self._update("Opportunity", deal, self.read_deal, {DEAL[field]: sent, **side_values})

    def enforces_key(self, kind: Creation) -> bool:
        field = self._fields(CREATED[kind]).get(KEY, {})
        return bool(field.get("unique") and field.get("createable"))

    def create_task(self, write: NewTask, key: str) -> Receipt:
        values = {
            "Subject": write.title,
            "Description": notes.of_task(write, key),
            "ActivityDate": write.due_date and write.due_date.isoformat(),
            "OwnerId": write.assignee_id,
            "WhatId": write.deal_id or write.company_id,  # A deal's account follows by itself.
            "WhoId": write.contact_id,
            KEY: key if self.enforces_key("new_task") else None,
        }
        return Receipt(id=self._create("Task", values))

    def find_tasks(self, write: NewTask, key: str, since: datetime) -> Found:
        parents = {"WhatId": write.deal_id or write.company_id, "WhoId": write.contact_id}
        near = next((f"{name} = {literal(id)}" for name, id in parents.items() if id), _created_since(since))
        return Found(receipts=[Receipt(id=row["Id"]) for row in self._find("new_task", "Id", key, near)])

    def read_tasks(self, ids: Sequence[str]) -> Iterator[RemoteTask]:
        # A person may have given an id in its short form, or mistyped it, which would fail the query.
        for batch in batches(filter(_is_id, ids), 200):
            asked = {id[:15]: id for id in batch}
            columns = f"Id, {', '.join(TASK.values())}, IsClosed, LastModifiedDate"
            soql = f"SELECT {columns} FROM Task WHERE Id IN {literal(batch)} AND IsDeleted = false"
            for row in self.api.query(soql, with_deleted=True):  # Only this query sees archived tasks.
                fields = {name: row[column] for name, column in TASK.items()}
                yield RemoteTask(
                    id=asked[row["Id"][:15]],
                    fields=TaskFields(**fields | {"title": row["Subject"] or ""}),
                    state="completed" if row["IsClosed"] else "open",
                    version=row["LastModifiedDate"],
                )

    def update_task(self, task: RemoteTask, changes: Mapping[str, Any], *, is_reminder: bool = False) -> None:
        values = {TASK[name]: value and str(value) for name, value in changes.items()}
        self._update("Task", task, self.read_task, values)

    def cancel_task(self, task: RemoteTask) -> None:
        self.api("DELETE", f"{DATA}/sobjects/Task/{segment(task.id)}")

    def create_ticket(self, write: NewTicket, key: str) -> Receipt:
        values = {
            "Subject": write.title,
            "Description": notes.of_ticket(write, key),
            "Priority": PRIORITIES[write.priority],
            KEY: key if self.enforces_key("new_ticket") else None,
        }
        id = self._create("Case", values)
        with suppress(RemoteError):  # The case exists either way.
            for row in self.api.query(f"SELECT CaseNumber FROM Case WHERE Id = {literal(id)}"):
                return Receipt(id=id, number=row["CaseNumber"])
        return Receipt(id=id, number=id)

    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found:
        rows = self._find("new_ticket", "Id, CaseNumber", key, _created_since(since))
        return Found(receipts=[Receipt(id=row["Id"], number=row["CaseNumber"]) for row in rows])

    def log_mail(self, mail: SentMail) -> None:
        """As Salesforce logs its own: a closed task of the e-mail kind."""
        closed = "SELECT ApiName FROM TaskStatus WHERE IsClosed = true ORDER BY SortOrder"
        values = {
            "Subject": Truncator(f"Email: {mail.subject}").chars(255),
            "Description": f"{mail.body}\n\n{notes.marker(mail.key)}",
            "ActivityDate": mail.sent_at.date().isoformat(),
            "Status": self.schema.get("closed", lambda: next(self.api.query(closed))["ApiName"]),
            "TaskSubtype": "Email",
            "OwnerId": mail.owner_id,
            "WhoId": mail.contact_id,
        }
        self._create("Task", values)

    def has_logged(self, mail: SentMail) -> bool:
        near = f"WhoId = {literal(mail.contact_id)} AND {_created_since(mail.sent_at)}"
        return bool(self._marked("Task", "Id", mail.key, near))

    def _fields(self, kind: str) -> dict[str, Record]:
        """The fields that the app's user can see."""

        def describe() -> dict[str, Record]:
            with suppress(Missing, Denied), preparing():
                fields = self.api("GET", f"{DATA}/sobjects/{kind}/describe")["fields"]
                return {field["name"]: field for field in fields}
            return {}

        return self.schema.get(kind, describe)

    def _deal_columns(self) -> str:
        fields = self._fields("Opportunity")
        optional = [name for name in (*FOLLOW_THE_STAGE, "CurrencyIsoCode") if name in fields]
        common = ["Id", "IsDeleted", "Name", "OwnerId", "AccountId", "LastModifiedDate"]
        return ", ".join([*common, *DEAL.values(), *optional])

    def _listed(self, kind: str, columns: str, since: datetime | None) -> Iterator[Record]:
        changed = f" WHERE SystemModstamp >= {literal(since)}" if since else ""
        return self.api.query(f"SELECT {columns} FROM {kind}{changed}", with_deleted=since is not None)

    def _create(self, kind: str, values: Record) -> str:
        given = {name: value for name, value in values.items() if value is not None}
        return str(self.api("POST", f"{DATA}/sobjects/{kind}", json=given)["id"])

    def _update(self, kind: str, record: V, read: Callable[[str], V], values: Record) -> None:
        changed_at = datetime.fromisoformat(record.version).timestamp()
        if -1 < (age := time.time() - changed_at) < RECENT_SECONDS:
            # The condition counts whole seconds, so it would miss a second change within the same one.
            time.sleep(max(1 - age, 0))
            with preparing():
                if read(record.id) != record:
                    raise NotTaken(JUST_CHANGED)
        headers = {"If-Unmodified-Since": http_date(changed_at)}
        self.api("PATCH", f"{DATA}/sobjects/{kind}/{segment(record.id)}", json=values, headers=headers)

    def _find(self, creation: Creation, columns: str, key: str, near: str) -> list[Record]:
        """The recycle bin is searched too: a record that someone has deleted must not be made again."""
        kind = CREATED[creation]
        if self.enforces_key(creation):
            soql = f"SELECT {columns} FROM {kind} WHERE {KEY} = {literal(key)}"
            if rows := list(self.api.query(soql, with_deleted=True)):
                return rows
        return self._marked(kind, columns, key, near)

    def _marked(self, kind: str, columns: str, key: str, near: str) -> list[Record]:
        """A description cannot be filtered on, so the marker is looked for here."""
        soql = f"SELECT {columns}, Description FROM {kind} WHERE {near} ORDER BY CreatedDate"
        rows = self.api.query(soql, with_deleted=True)
        return [row for row in rows if notes.marker(key) in (row["Description"] or "")]


def _created_since(since: datetime) -> str:
    return f"CreatedDate >= {literal(since - CLOCK_MARGIN)}"


def _deal(row: Record) -> RemoteDeal:
    return RemoteDeal(
        id=row["Id"],
        name=row["Name"],
        archived=row["IsDeleted"],
        pipeline_id=PIPELINE,
        stage_id=row["StageName"],
        amount=None if row["Amount"] is None else Decimal(str(row["Amount"])),
        currency=row.get("CurrencyIsoCode") or "",
        close_date=row["CloseDate"],
        next_step=row["NextStep"] or "",
        owner_id=row["OwnerId"],
        company_id=row["AccountId"],
        version=row["LastModifiedDate"],
        side_values={name: row[name] for name in FOLLOW_THE_STAGE if name in row},
    )
