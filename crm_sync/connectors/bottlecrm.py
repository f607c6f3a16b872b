"""BottleCRM. It has no unique key, conditional write or history, and does not tell a new task's id."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

import httpx2
from django.utils import timezone
from django.utils.text import Truncator

from core.values import phrase
from crm_sync.connectors import notes
from crm_sync.connectors.base import CLOCK_MARGIN, Connector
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
from crm_sync.errors import Denied, Missing, RemoteError, SignedOut, Unanswered
from crm_sync.http import Api, error_body, reading_back, segment
from crm_sync.settings import CrmSettings
from crm_sync.writes import DealField, NewTask, NewTicket, TaskFields

Record = dict[str, Any]

PAGE = 200
OVERLAP = 10
"""Pages go by offset, so a record that is deleted meanwhile would otherwise hide another."""

DEAL = {"stage": "stage", "amount": "amount", "close_date": "closed_on"}
PRIORITIES = {"low": "Low", "medium": "Normal", "high": "High", "urgent": "Urgent"}
NEEDED = ("users", "accounts", "contacts", "opportunities", "tasks", "cases")


class BottleApi(Api):
    def explain(self, response: httpx2.Response) -> RemoteError:
        body = error_body(response)
        detail, errors = str(body.get("detail", "")), body.get("errors")
        if response.status_code == 429:
            return super().explain(response)
        if response.status_code in (401, 403) and _is_about_the_token(detail):
            return SignedOut(phrase("%(system)s does not accept the credentials.", system=self.label))
        if isinstance(errors, dict):
            errors = " ".join(f"{name}: {_sentences(problems)}" for name, problems in errors.items())
        return self.refusal(response, errors or detail)

    def pages(self, path: str, *keys: str, **query: str) -> Iterator[Record]:
        """The rows that each page holds under these keys. The `offset` in a page is not to be trusted."""
        offset, seen = 0, set()
        while True:
            rows = self("GET", path, params={"limit": PAGE, "offset": offset, **query})
            for key in keys:
                rows = rows[key]
            yield from (row for row in rows if row["id"] not in seen)
            if len(rows) < PAGE:
                return
            offset, seen = offset + PAGE - OVERLAP, {row["id"] for row in rows}


class BottleCrm(Connector):
    label = "BottleCRM"
    deal_fields = ("stage", "amount", "close_date")

    def __init__(self, options: CrmSettings, *, patient: bool = False) -> None:
        super().__init__(options)
        self.api = BottleApi(
            self.label,
            patient=patient,
            base_url=f"{str(options.crm_url).rstrip('/').removesuffix('/api')}/api/",
            headers=options.bearer(),
            timeout=options.crm_timeout_seconds,
        )

    def checks(self) -> Iterator[Check]:
        self.api.expect_json("opportunities/pipelines/")
        if denied := [kind for kind in NEEDED if not self._may_read(kind)]:
            detail = phrase("The token may not read %(kinds)s. Use an admin's.", kinds=", ".join(denied))
        else:
            detail = phrase("Connected, with access to every kind of record that is needed.")
        yield Check(name=self.label, ok=not denied, detail=detail)

    def owners(self) -> Iterator[RemotePerson]:
        for row in self.api.pages("users/", "active_users", "active_users"):
            user = row["user_details"]
            yield RemotePerson(id=row["id"], name=user["name"] or user["email"], email=user["email"])

    def pipelines(self) -> Iterator[RemotePipeline]:
        for row in self.api("GET", "opportunities/pipelines/")["pipelines"]:
            stages = [
                RemoteStage(id=stage["code"], name=stage["label"], closes=stage["kind"] != "open")
                for stage in sorted(row["stages"], key=lambda stage: stage["order"])
            ]
            yield RemotePipeline(id=row["id"], name=row["name"], stages=stages)

    def companies(self, since: datetime | None) -> Iterator[RemoteRecord]:
        for row in self.api.pages("accounts/", "active_accounts", "open_accounts"):
            yield RemoteRecord(id=row["id"], name=row["name"])

    def contacts(self, since: datetime | None) -> Iterator[RemotePerson]:
        for row in self.api.pages("contacts/", "results"):
            yield RemotePerson(
                id=row["id"],
                name=f"{row['first_name'] or ''} {row['last_name'] or ''}".strip(),
                email=row["email"] or "",
                company_id=row["account"] or _first_id(row["linked_accounts"]),
                archived=not row["is_active"],
            )

    def deals(self, since: datetime | None) -> Iterator[RemoteDeal]:
        return map(_deal, self.api.pages("opportunities/", "opportunities"))

    def read_deal(self, id: str) -> RemoteDeal:
        return _deal(self.api("GET", f"opportunities/{segment(id)}/")["opportunity_obj"])

    def update_deal(
        self, deal: RemoteDeal, field: DealField, value: str | None, side_values: Mapping[str, Any]
    ) -> None:
        self.api("PATCH", f"opportunities/{segment(deal.id)}/", json={DEAL[field]: value})

    def create_task(self, write: NewTask, key: str) -> Receipt:
        task = {
            "title": write.title,
            "description": notes.of_task(write, key),
            "status": "New",
            "priority": "Medium",
            "due_date": write.due_date and write.due_date.isoformat(),
            "assigned_to": [write.assignee_id] if write.assignee_id else [],
            "contacts": [write.contact_id] if write.contact_id else [],
            **_parent(write),
        }
        began = timezone.now()
        self.api("POST", "tasks/", json=task)
        with reading_back():
            receipts = self.find_tasks(write, key, began).receipts
        if not receipts:
            raise Unanswered(phrase("The CRM accepted the write, but it could not be read back."))
        return receipts[0]

    def find_tasks(self, write: NewTask, key: str, since: datetime) -> Found:
        """A listing leaves the notes out, so tasks are read one by one: those with the same title first."""
        since -= CLOCK_MARGIN
        near = _parent(write) or {"created_at__gte": (since - timedelta(days=1)).date().isoformat()}
        rows = sorted(self.api.pages("tasks/", "tasks", slim="true", **near), key=_created_at)
        namesakes = [row for row in rows if row["title"] == write.title.strip()]
        renamed = [row for row in rows if _created_at(row) >= since and row["title"] != write.title.strip()]
        return Found(receipts=self._marked(namesakes, key) or self._marked(renamed, key))

    def read_tasks(self, ids: Sequence[str]) -> Iterator[RemoteTask]:
        for row in self._whole_tasks(ids):
            assignee_id = min((each["id"] for each in row["assigned_to"]), default=None)
            fields = TaskFields(title=row["title"], assignee_id=assignee_id, due_date=row["due_date"])
            state = "completed" if row["status"] == "Completed" else "open"
            yield RemoteTask.model_validate({"id": row["id"], "fields": fields, "state": state})

    def update_task(self, task: RemoteTask, changes: Mapping[str, Any], *, is_reminder: bool = False) -> None:
        values: Record = {name: value and str(value) for name, value in changes.items()}
        if "assignee_id" in values:
            values["assigned_to"] = [id] if (id := values.pop("assignee_id")) else []
        self.api("PATCH", f"tasks/{segment(task.id)}/", json=values)

    def cancel_task(self, task: RemoteTask) -> None:
        self.api("DELETE", f"tasks/{segment(task.id)}/")

    def create_ticket(self, write: NewTicket, key: str) -> Receipt:
        # A case's name must be unique and has 64 characters, so it ends in a number made from the key.
        number = _ticket_number(key)
        case = {
            "name": f"{Truncator(write.title).chars(63 - len(number))} {number}",
            "description": f"{write.title}\n\n{notes.of_ticket(write, key)}",
            "status": "New",
            "priority": PRIORITIES[write.priority],
        }
        return Receipt(id=self.api("POST", "cases/", json=case)["id"], number=number)

    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found:
        rows = self.api.pages("cases/", "cases", slim="true", search=notes.marker(key))
        return Found(receipts=[Receipt(id=row["id"], number=_ticket_number(key)) for row in rows])

    def log_mail(self, mail: SentMail) -> None:
        interaction = {
            "kind": "email",
            "direction": "outbound",
            "contact": mail.contact_id,
            "occurred_at": mail.sent_at.isoformat(),
            "subject": Truncator(mail.subject).chars(200),
            "body": Truncator(mail.body).chars(10_000),
        }
        self.api("POST", "interactions/", json=interaction)

    def has_logged(self, mail: SentMail) -> bool:
        newest = self.api("GET", "interactions/", params={"contact": mail.contact_id, "limit": 100})
        return any(
            datetime.fromisoformat(row["occurred_at"]) == mail.sent_at for row in newest["interactions"]
        )

    def _may_read(self, kind: str) -> bool:
        with suppress(Denied):
            self.api("GET", f"{kind}/", params={"limit": 1, "slim": "true"})
            return True
        return False

    def _whole_tasks(self, ids: Sequence[str]) -> Iterator[Record]:
        for id in ids:
            with suppress(Missing):
                yield self.api("GET", f"tasks/{segment(id)}/")["task_obj"]

    def _marked(self, rows: list[Record], key: str) -> list[Receipt]:
        tasks = self._whole_tasks([row["id"] for row in rows])
        return [Receipt(id=task["id"]) for task in tasks if notes.marker(key) in (task["description"] or "")]


def _is_about_the_token(detail: str) -> bool:
    """A bad token and a missing right both give 403."""
    return any(words in detail.lower() for words in ("login again", "invalid token", "revoked", "inactive"))


def _sentences(problems: object) -> str:
    return " ".join(map(str, problems)) if isinstance(problems, list) else str(problems)


def _parent(write: NewTask) -> dict[str, str]:
    """A task can have only one."""
    if write.deal_id:
        return {"opportunity": write.deal_id}
    return {"account": write.company_id} if write.company_id else {}


def _ticket_number(key: str) -> str:
    return f"#{sha256(key.encode()).hexdigest()[:8]}"


def _created_at(row: Record) -> datetime:
    return datetime.fromisoformat(row["created_at"])


def _first_id(rows: list[Record]) -> str | None:
    return rows[0]["id"] if rows else None


def _deal(row: Record) -> RemoteDeal:
    return RemoteDeal(
        id=row["id"],
        name=row["name"],
        pipeline_id=row["pipeline"],
        stage_id=row["stage"],
        amount=row["amount"],
        currency=row["currency"] or "",
        close_date=row["closed_on"],
        owner_id=_first_id(row["assigned_to"]),
        company_id=row["account"] and row["account"]["id"],
        contact_ids=[contact["id"] for contact in row["contacts"]],
    )
