"""HubSpot. It has no conditional write, but its history shows an edit that a write has replaced."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from html import escape
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone

from core.values import phrase
from crm_sync.batches import batches
from crm_sync.connectors import notes
from crm_sync.connectors.base import CLOCK_MARGIN, Connector, Creation, key_check
from crm_sync.connectors.hubspot_api import OBJECTS, VERSION, HubSpotApi, Record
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
from crm_sync.errors import Denied, Missing, Refused
from crm_sync.http import preparing, segment
from crm_sync.models import Owner
from crm_sync.settings import CrmSettings
from crm_sync.writes import DealField, NewTask, NewTicket, TaskFields

KEY = "countersign_key"
DUE_AT, CLOSES_AT = time(17), time(12)

CREATED: dict[Creation, str] = {"new_task": "tasks", "new_ticket": "tickets"}
DEAL = {"stage": "dealstage", "amount": "amount", "close_date": "closedate", "next_step": "hs_next_step"}
DEAL_PROPERTIES = [*DEAL.values(), "dealname", "pipeline", "deal_currency_code", "hubspot_owner_id"]
TASK = {"title": "hs_task_subject", "assignee_id": "hubspot_owner_id", "due_date": "hs_timestamp"}
TASK_TO_DEAL, TASK_TO_CONTACT, TASK_TO_COMPANY, EMAIL_TO_CONTACT = 216, 204, 192, 198

# A request that needs each scope. An update of no records tries a scope and changes nothing.
SCOPES = {
    "crm.objects.owners.read": ("GET", f"/crm/owners/{VERSION}"),
    "crm.objects.companies.read": ("GET", f"{OBJECTS}/companies"),
    "crm.objects.contacts.read": ("GET", f"{OBJECTS}/contacts"),
    "crm.objects.contacts.write": ("POST", f"{OBJECTS}/tasks/batch/update"),
    "crm.objects.deals.read": ("GET", f"{OBJECTS}/deals"),
    "crm.objects.deals.write": ("POST", f"{OBJECTS}/deals/batch/update"),
    "tickets": ("GET", f"{OBJECTS}/tickets"),
    "sales-email-read": ("GET", f"{OBJECTS}/emails"),
}


class HubSpot(Connector):
    label = "HubSpot"
    demands_due_date = True
    syncs_changes = True

    def __init__(self, options: CrmSettings, *, patient: bool = False) -> None:
        super().__init__(options)
        self.api = HubSpotApi(options, patient=patient)

    def checks(self) -> Iterator[Check]:
        self.schema.forget()
        self.api.expect_json(f"/crm/owners/{VERSION}")
        if missing := [scope for scope in SCOPES if not self._has_scope(scope)]:
            detail = phrase("Add these scopes to the service key: %(scopes)s.", scopes=", ".join(missing))
            yield Check(name=self.label, ok=False, detail=detail)
            return
        yield Check(name=self.label, ok=True, detail=phrase("Connected, with every scope that is needed."))
        for name in DEAL.values():
            if self._property("deals", name) is None:
                detail = phrase("%(record)s lacks the field %(field)s.", record="Deal", field=name)
                yield Check(name=self.label, ok=False, detail=detail)
        yield from (key_check(self, kind, KEY) for kind in CREATED)

    def owners(self) -> Iterator[RemotePerson]:
        for each in self.api.pages(f"/crm/owners/{VERSION}"):
            if each.get("type") != "QUEUE":
                yield _person(str(each["id"]), each.get("firstName"), each.get("lastName"), each.get("email"))

    def pipelines(self) -> Iterator[RemotePipeline]:
        for each in self._pipelines("deals"):
            stages = [
                RemoteStage(id=stage["id"], name=stage["label"], closes=_closes(stage))
                for stage in _in_order(each["stages"])
            ]
            yield RemotePipeline(id=each["id"], name=each["label"], stages=stages)

    def companies(self, since: datetime | None) -> Iterator[RemoteRecord]:
        for each in self._listed("companies", since, ["name", "domain"]):
            values = each["properties"]
            yield RemoteRecord(id=each["id"], name=values.get("name") or values.get("domain") or "")

    def contacts(self, since: datetime | None) -> Iterator[RemotePerson]:
        names = ["firstname", "lastname", "email"]
        for batch in batches(self._listed("contacts", since, names)):
            companies = self.api.linked_to_each("contacts", [each["id"] for each in batch], "companies")
            for each in batch:
                person = _person(each["id"], *map(each["properties"].get, names))
                yield person.model_copy(update={"company_id": next(iter(companies[person.id]), None)})

    def deals(self, since: datetime | None) -> Iterator[RemoteDeal]:
        for batch in batches(self._listed("deals", since, DEAL_PROPERTIES)):
            ids = [each["id"] for each in batch]
            if since:  # The search's values can lag behind a write that the directory already shows.
                batch = list(self.api.read_many("deals", ids, DEAL_PROPERTIES))
            companies = self.api.linked_to_each("deals", ids, "companies")
            contacts = self.api.linked_to_each("deals", ids, "contacts")
            for deal in map(_deal, batch):
                links = {"company_id": next(iter(companies[deal.id]), None), "contact_ids": contacts[deal.id]}
                yield deal.model_copy(update=links)

    def read_deal(self, id: str) -> RemoteDeal:
        return _deal(self.api.read("deals", id, properties=",".join(DEAL_PROPERTIES)))

    def update_deal(
        self, deal: RemoteDeal, field: DealField, value: str | None, side_values: Mapping[str, Any]
    ) -> None:
        if field == "close_date" and value:
            value = _moment(date.fromisoformat(value), CLOSES_AT, _zone_of(None))
        self._update("deals", deal.id, {DEAL[field]: value or ""})

    def previous_deal(self, deal: RemoteDeal, field: DealField) -> RemoteDeal | None:
        record = self._before_our_write("deals", deal.id, [DEAL[field]], DEAL_PROPERTIES)
        return _deal(record) if record else None

    def enforces_key(self, kind: Creation) -> bool:
        definition = self.schema.get(kind, lambda: self._property(CREATED[kind], KEY))
        return bool(definition and definition.get("hasUniqueValue"))

    def create_task(self, write: NewTask, key: str) -> Receipt:
        day = write.due_date or write.reminder_date
        if day is None:
            raise Refused(phrase("%(system)s demands a due date.", system=self.label))
        properties = {
            "hs_task_subject": write.title,
            "hs_task_body": escape(notes.of_task(write, key)).replace("\n", "<br>"),
            "hs_timestamp": _moment(day, DUE_AT, _zone_of(write.assignee_id)),
            "hs_task_status": "NOT_STARTED",
            "hs_task_type": "TODO",
            "hubspot_owner_id": write.assignee_id,
            KEY: key if self.enforces_key("new_task") else None,
        }
        links = {
            TASK_TO_DEAL: write.deal_id,
            TASK_TO_CONTACT: write.contact_id,
            TASK_TO_COMPANY: write.company_id,
        }
        return Receipt(id=self._create("tasks", properties, links))

    def find_tasks(self, write: NewTask, key: str, since: datetime) -> Found:
        parents = {"deals": write.deal_id, "contacts": write.contact_id, "companies": write.company_id}
        parent = next(((kind, id) for kind, id in parents.items() if id), None)
        ids, complete = self._find("new_task", "hs_task_body", key, since, parent)
        return Found(receipts=[Receipt(id=id) for id in ids], complete=complete)

    def read_tasks(self, ids: Sequence[str]) -> Iterator[RemoteTask]:
        return map(_task, self.api.read_many("tasks", ids, [*TASK.values(), "hs_task_status"]))

    def update_task(self, task: RemoteTask, changes: Mapping[str, Any], *, is_reminder: bool = False) -> None:
        fields = task.fields.model_copy(update=changes)
        properties = {TASK[name]: changes[name] or "" for name in changes.keys() - {"due_date"}}
        zone = _zone_of(fields.assignee_id)
        if fields.due_date and ("due_date" in changes or zone != _zone_of(task.fields.assignee_id)):
            properties["hs_timestamp"] = _moment(fields.due_date, DUE_AT, zone)
        if "due_date" in changes:
            properties |= self._relabelled(task.id, is_reminder)
        self._update("tasks", task.id, properties)

    def previous_task(self, task: RemoteTask, names: Sequence[str]) -> RemoteTask | None:
        record = self._before_our_write("tasks", task.id, [TASK[name] for name in names], TASK.values())
        return _task(record) if record else None

    def cancel_task(self, task: RemoteTask) -> None:
        self.api("DELETE", f"{OBJECTS}/tasks/{segment(task.id)}")

    def create_ticket(self, write: NewTicket, key: str) -> Receipt:
        with preparing():
            pipeline = self.schema.get("tickets", lambda: self._pipelines("tickets")[0])
        properties = {
            "subject": write.title,
            "content": notes.of_ticket(write, key),
            "hs_pipeline": pipeline["id"],
            "hs_pipeline_stage": _in_order(pipeline["stages"])[0]["id"],
            "hs_ticket_priority": write.priority.upper(),
            KEY: key if self.enforces_key("new_ticket") else None,
        }
        id = self._create("tickets", properties, {})
        return Receipt(id=id, number=id)

    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found:
        ids, complete = self._find("new_ticket", "content", key, since, None)
        return Found(receipts=[Receipt(id=id, number=id) for id in ids], complete=complete)

    def log_mail(self, mail: SentMail) -> None:
        properties = {
            "hs_timestamp": _iso(mail.sent_at),
            "hs_email_direction": "EMAIL",
            "hs_email_status": "SENT",
            "hs_email_subject": mail.subject,
            "hs_email_text": mail.body,
            "hubspot_owner_id": mail.owner_id,
        }
        self._create("emails", properties, {EMAIL_TO_CONTACT: mail.contact_id})

    def has_logged(self, mail: SentMail) -> bool:
        ids = self.api.linked("contacts", mail.contact_id, "emails")
        logged = self.api.read_many("emails", ids, ["hs_timestamp"])
        stamps = (each["properties"].get("hs_timestamp") for each in logged)
        return any(stamp and datetime.fromisoformat(stamp) == mail.sent_at for stamp in stamps)

    def _listed(self, kind: str, since: datetime | None, properties: list[str]) -> Iterator[Record]:
        if since is None:
            return self.api.pages(f"{OBJECTS}/{kind}", properties=",".join(properties))
        stamp = "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"
        return self.api.search(kind, stamp, since, properties)

    def _pipelines(self, kind: str) -> list[Record]:
        return _in_order(self.api("GET", f"/crm/pipelines/{VERSION}/{kind}")["results"])

    def _property(self, kind: str, name: str) -> Record | None:
        with suppress(Missing, Denied), preparing():
            return dict(self.api("GET", f"/crm/properties/{VERSION}/{kind}/{name}"))
        return None

    def _has_scope(self, scope: str) -> bool:
        method, path = SCOPES[scope]
        try:
            if method == "POST":
                self.api(method, path, json={"inputs": []})
            else:
                self.api(method, path, params={"limit": 1})
        except Refused as refusal:
            return not isinstance(refusal, Denied)
        return True

    def _create(self, kind: str, properties: dict[str, str | None], links: dict[int, str | None]) -> str:
        associations = [
            {
                "to": {"id": id},
                "types": [{"associationCategory": "HUBSPOT_DEFINED", "associationTypeId": type}],
            }
            for type, id in links.items()
            if id
        ]
        given = {name: value for name, value in properties.items() if value is not None}
        body = {"properties": given, "associations": associations}
        return str(self.api("POST", f"{OBJECTS}/{kind}", json=body)["id"])

    def _update(self, kind: str, id: str, properties: dict[str, str]) -> None:
        self.api("PATCH", f"{OBJECTS}/{kind}/{segment(id)}", json={"properties": properties})

    def _find(
        self, creation: Creation, text: str, key: str, since: datetime, parent: tuple[str, str] | None
    ) -> tuple[list[str], bool]:
        """The ids, and whether a miss is proof. A record's links are listed at once; the search lags."""
        kind = CREATED[creation]
        if self.enforces_key(creation):
            with suppress(Missing):
                return [self.api.read(kind, key, idProperty=KEY)["id"]], True
        if parent:
            records = self.api.read_many(kind, self.api.linked(*parent, kind), [text])
        else:
            stamp = "hs_createdate" if kind == "tasks" else "createdate"
            records = self.api.search(kind, stamp, since - CLOCK_MARGIN, [text])
        ours = [each for each in records if notes.marker(key) in (each["properties"].get(text) or "")]
        ours.sort(key=lambda each: datetime.fromisoformat(each["createdAt"]))
        return [each["id"] for each in ours], parent is not None

    def _before_our_write(
        self, kind: str, id: str, written: list[str], properties: Iterable[str]
    ) -> Record | None:
        """The record with each written property as it was, unless a person has set it since."""
        query = {"properties": ",".join(properties), "propertiesWithHistory": ",".join(written)}
        record, earlier = self.api.read(kind, id, **query), {}
        for name in written:
            newest_first = record.get("propertiesWithHistory", {}).get(name, [])
            if len(newest_first) > 1 and newest_first[0]["sourceType"] in ("INTEGRATION", "API"):
                earlier[name] = newest_first[1]["value"]
        return record | {"properties": record["properties"] | earlier} if earlier else None

    def _relabelled(self, id: str, is_reminder: bool) -> dict[str, str]:
        """The task's notes, if they must now say, or no longer say, that no date was agreed."""
        with preparing():
            body = self.api.read("tasks", id, properties="hs_task_body")["properties"]["hs_task_body"] or ""
        label = f"{escape(notes.no_date_agreed())}<br><br>"
        if is_reminder == (label in body):
            return {}
        return {"hs_task_body": label + body if is_reminder else body.replace(label, "", 1)}


def _in_order(items: list[Record]) -> list[Record]:
    return sorted((each for each in items if not each.get("archived")), key=lambda each: each["displayOrder"])


def _closes(stage: Record) -> bool:
    return bool(stage.get("metadata", {}).get("isClosed") == "true")


def _person(id: str, first: str | None, last: str | None, email: str | None) -> RemotePerson:
    return RemotePerson(id=id, name=f"{first or ''} {last or ''}".strip() or email or "", email=email or "")


def _deal(record: Record) -> RemoteDeal:
    values = {name: value for name, value in record["properties"].items() if value}
    return RemoteDeal(
        id=record["id"],
        name=values.get("dealname", ""),
        pipeline_id=values.get("pipeline"),
        stage_id=values.get("dealstage"),
        amount=values.get("amount"),
        currency=values.get("deal_currency_code", ""),
        close_date=_day(values.get("closedate"), _zone_of(None)),
        next_step=values.get("hs_next_step", ""),
        owner_id=values.get("hubspot_owner_id"),
    )


def _task(record: Record) -> RemoteTask:
    title, assignee_id, due = (record["properties"].get(name) or None for name in TASK.values())
    fields = TaskFields(title=title or "", assignee_id=assignee_id, due_date=_day(due, _zone_of(assignee_id)))
    is_completed = record["properties"].get("hs_task_status") == "COMPLETED"
    return RemoteTask(id=record["id"], fields=fields, state="completed" if is_completed else "open")


def _zone_of(owner_id: str | None) -> tzinfo:
    """HubSpot does not tell an owner's time zone, so it is the one that an admin gave, or the site's."""
    owner = Owner.objects.filter(crm="hubspot", external_id=owner_id).first() if owner_id else None
    return ZoneInfo(owner.time_zone) if owner and owner.time_zone else timezone.get_default_timezone()


def _moment(day: date, at: time, zone: tzinfo) -> str:
    return _iso(datetime.combine(day, at, zone))


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _day(value: str | None, zone: tzinfo) -> date | None:
    """A record gives ISO 8601, and its history may give epoch milliseconds."""
    if not value:
        return None
    if value.isdecimal():
        return datetime.fromtimestamp(int(value) / 1000, zone).date()
    return datetime.fromisoformat(value).astimezone(zone).date()
