"""HubSpot's CRM API at its 2026-09 paths, as documented. It has not been compared with a live account."""

import itertools
import operator
import re
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from tests.stand_ins.crm.loopback import Reply, Server

TOKEN = "pat-na1-stand-in"
OBJECTS = r"/crm/objects/2026-09/(tasks|deals|tickets|contacts|companies|emails)"

STAGES = {"901": "Qualification", "902": "Proposal", "903": "Negotiation", "904": "Closed Won"}
OWNERS = {"11": ("Maya", "Chen", "maya@vendor.example"), "12": ("Na", "Li", "li.na@vendor.example")}

_TEXT, _TIME, _NUMBER = r"(?s).{0,65536}", r"\d{13}|\d{4}-\d\d-\d\dT[\d:.]+Z", r"-?\d+(\.\d+)?"
_OWNER = "|".join(OWNERS)
PROPERTIES = {
    "companies": {"name": _TEXT, "domain": _TEXT},
    "contacts": {"firstname": _TEXT, "lastname": _TEXT, "email": _TEXT},
    "deals": {
        "dealname": _TEXT,
        "hs_next_step": _TEXT,
        "amount": _NUMBER,
        "closedate": _TIME,
        "pipeline": "default",
        "dealstage": "|".join(STAGES),
        "deal_currency_code": "USD",
        "hubspot_owner_id": _OWNER,
    },
    "tasks": {
        "hs_task_subject": _TEXT,
        "hs_task_body": _TEXT,
        "hs_timestamp": _TIME,
        "hs_task_status": "NOT_STARTED|COMPLETED|IN_PROGRESS|WAITING|DEFERRED",
        "hs_task_type": "TODO|CALL|EMAIL",
        "hubspot_owner_id": _OWNER,
    },
    "tickets": {
        "subject": _TEXT,
        "content": _TEXT,
        "hs_pipeline": "0",
        "hs_pipeline_stage": "1|4",
        "hs_ticket_priority": "LOW|MEDIUM|HIGH|URGENT",
    },
    "emails": {
        "hs_email_subject": _TEXT,
        "hs_email_text": _TEXT,
        "hs_timestamp": _TIME,
        "hs_email_direction": "EMAIL|INCOMING_EMAIL|FORWARDED_EMAIL",
        "hs_email_status": "BOUNCED|FAILED|SCHEDULED|SENDING|SENT",
        "hubspot_owner_id": _OWNER,
    },
}
REQUIRED = {
    "tasks": ["hs_timestamp"],
    "emails": ["hs_timestamp"],
    "tickets": ["subject", "hs_pipeline_stage"],
}
LINKS = {
    216: ("tasks", "deals"),
    204: ("tasks", "contacts"),
    192: ("tasks", "companies"),
    198: ("emails", "contacts"),
}
SCOPES = {"tasks": "crm.objects.contacts", "tickets": "tickets", "emails": "sales-email-read"}


def error(status, category, message, **more):
    return Reply(status, {"status": "error", "category": category, "message": message, **more})


def invalid(message):
    return error(400, "VALIDATION_ERROR", message)


def rate_limit(policy="TEN_SECONDLY_ROLLING"):
    message = "You have reached your limit."
    return Reply(
        429, {"status": "error", "message": message, "errorType": "RATE_LIMIT", "policyName": policy}
    )


class HubSpot(Server):
    def __init__(self):
        super().__init__()
        self.records = {kind: {} for kind in PROPERTIES}
        self.links = defaultdict(dict)
        """From (kind, id, other kind) to each linked id and the link's type."""
        self.unique = set()
        """The kinds that have the unique property."""
        self.missing_scopes = set()
        self.required_at_stage = {}
        self.search_lag = 0
        self.page = 100
        self.per_ten_seconds = None
        self.behind = timedelta()
        self.token = TOKEN
        self._ids = itertools.count(1001)
        self._times = []

    def add_key_field(self):
        self.unique = {"tasks", "tickets"}

    def admit(self, request):
        if request.headers["Authorization"] != f"Bearer {self.token}":
            raise error(401, "INVALID_AUTHENTICATION", "Authentication credentials not found.")
        if self.per_ten_seconds:
            self._times = [at for at in self._times if at > time.monotonic() - 10] + [time.monotonic()]
            if len(self._times) > self.per_ten_seconds:
                raise rate_limit()
        kind = match[1] if (match := re.match(OBJECTS, request.path)) else "owners"
        scope = SCOPES.get(kind, f"crm.objects.{kind}")
        scope += (".write" if request.writes else ".read") if scope.startswith("crm") else ""
        if scope in self.missing_scopes and request.path.startswith(("/crm/objects", "/crm/owners")):
            raise error(403, "MISSING_SCOPES", "This app hasn't been granted all required scopes.")

    def add(self, kind, values, source="CRM_UI"):
        id = str(next(self._ids))
        record = {"id": id, "values": {}, "history": defaultdict(list), "created": self._now(), "copies": []}
        self.change(kind, record, values, source)
        self.records[kind][id] = record
        return id

    def change(self, kind, record, values, source="CRM_UI"):
        known = PROPERTIES[kind] | ({"countersign_key": _TEXT} if kind in self.unique else {})
        for name, value in values.items():
            if name not in known:
                raise invalid(f'Property "{name}" does not exist')
            if not isinstance(value, str) or (value and not re.fullmatch(known[name], value)):
                raise invalid(f"Property values were not valid: {name}")
        merged = record["values"] | values
        for name in REQUIRED.get(kind, []) + self.required_at_stage.get(values.get("dealstage"), []):
            if not merged.get(name):
                raise invalid(f"Some required properties were not set: {name}")
        if (key := values.get("countersign_key")) and (holder := self._holder(kind, key)):
            raise invalid(f"Cannot set countersign_key on 77. {holder['id']} already has that value.")
        for name, value in values.items():
            if value != record["values"].get(name, ""):
                record["history"][name].insert(0, {"value": value, "sourceType": source})
        record["values"], record["updated"] = merged, self._now()
        record["copies"].append((time.monotonic(), merged, record["updated"]))

    def link(self, kind, id, other, other_id, type=0):
        self.links[kind, id, other][other_id] = self.links[other, other_id, kind][id] = type

    def linked(self, kind, id, other):
        return {id: type for id, type in self.links[kind, id, other].items() if id in self.records[other]}

    def _now(self):
        return datetime.now(UTC) - self.behind

    def _holder(self, kind, key):
        holders = (
            each for each in self.records[kind].values() if each["values"].get("countersign_key") == key
        )
        return next(holders, None)

    def _get(self, kind, id):
        if id not in self.records[kind]:
            raise error(404, "OBJECT_NOT_FOUND", "resource not found")
        return self.records[kind][id]

    def _shown(self, record, names, values=None):
        return {
            "id": record["id"],
            "properties": {name: (values or record["values"]).get(name) for name in names if name},
            "createdAt": record["created"].isoformat().replace("+00:00", "Z"),
            "archived": False,
        }

    def _page(self, items, options, most=100):
        start, limit = int(options.get("after", 0)), int(options.get("limit", 10))
        if limit > most:
            raise invalid(f"You can only request at most {most} objects in one request.")
        end = start + min(limit, self.page)
        return {
            "results": items[start:end],
            **({"paging": {"next": {"after": str(end)}}} if items[end:] else {}),
        }

    def _create(self, request, kind):
        links = []
        for each in request.json["associations"]:
            [type] = each["types"]
            origin, other = LINKS.get(type["associationTypeId"], (None, None))
            if origin != kind or each["to"]["id"] not in self.records[other]:
                raise invalid("One or more associations are invalid")
            links.append((other, each["to"]["id"], type["associationTypeId"]))
        id = self.add(kind, request.json["properties"], "INTEGRATION")
        for link in links:
            self.link(kind, id, *link)
        return Reply(201, self._shown(self.records[kind][id], request.json["properties"]))

    def _read(self, request, kind, id):
        query = request.query
        if "idProperty" in query:
            id = (self._holder(kind, id) or {}).get("id")
        record = self._get(kind, id)
        history = {
            name: record["history"][name] for name in query.get("propertiesWithHistory", "").split(",")
        }
        return self._shown(record, query.get("properties", "").split(",")) | {
            "propertiesWithHistory": history
        }

    def _update(self, request, kind, id):
        self.change(kind, self._get(kind, id), request.json["properties"], "INTEGRATION")
        return self._shown(self.records[kind][id], request.json["properties"])

    def _archive(self, request, kind, id):
        self.records[kind].pop(id, None)
        return Reply(204)

    def _list(self, request, kind):
        names = request.query.get("properties", "").split(",")
        return self._page([self._shown(each, names) for each in self.records[kind].values()], request.query)

    def _batch_read(self, request, kind):
        ids = [each["id"] for each in request.json["inputs"]]
        if not 0 < len(ids) <= 100:
            raise invalid("A batch has 1 to 100 inputs.")
        records = [self.records[kind][id] for id in reversed(ids) if id in self.records[kind]]
        results = [self._shown(each, request.json["properties"]) for each in records]
        if len(results) == len(ids):
            return {"results": results}
        return Reply(207, {"results": results, "errors": [{"category": "OBJECT_NOT_FOUND"}]})

    def _batch_update(self, request, kind):
        assert request.json == {"inputs": []}
        return {"results": []}

    def _search(self, request, kind):
        """Each record as it was `search_lag` seconds ago."""
        body, found = request.json, []
        modified = "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"
        created = "hs_createdate" if kind == "tasks" else "createdate"
        [group] = body["filterGroups"]
        if unknown := {each["propertyName"] for each in group["filters"]} - {
            modified,
            created,
            "hs_object_id",
        }:
            raise invalid(f"Cannot filter on {unknown}")
        for record in self.records[kind].values():
            if indexed := [
                copy for copy in record["copies"] if copy[0] <= time.monotonic() - self.search_lag
            ]:
                _, values, updated = indexed[-1]
                numbers = {
                    modified: updated.timestamp() * 1000,
                    created: record["created"].timestamp() * 1000,
                }
                if all(
                    _passes(each, numbers | {"hs_object_id": int(record["id"])}) for each in group["filters"]
                ):
                    found.append(self._shown(record, body["properties"], values))
        return self._page(found if "sorts" in body else found[::-1], body, most=200) | {"total": len(found)}

    def _link_rows(self, kind, id, other):
        return [
            {"toObjectId": int(id), "associationTypes": [{"category": "HUBSPOT_DEFINED", "typeId": type}]}
            for id, type in self.linked(kind, id, other).items()
        ]

    def _links(self, request, kind, id, other):
        self._get(kind, id)
        return self._page(self._link_rows(kind, id, other), request.query, most=500)

    def _links_in_bulk(self, request, kind, other):
        results, errors = [], []
        for each in request.json["inputs"]:
            page = self._page(self._link_rows(kind, each["id"], other), {"limit": 100, **each})
            if rows := page.pop("results"):
                results.append({"from": {"id": each["id"]}, "to": rows, **page})
            else:
                errors.append({"subCategory": "crm.associations.NO_ASSOCIATIONS_FOUND"})
        return Reply(207 if errors else 200, {"results": results, **({"errors": errors} if errors else {})})

    def _owners(self, request):
        people = [
            {"id": id, "userId": 7, "firstName": first, "lastName": last, "email": email, "type": "PERSON"}
            for id, (first, last, email) in OWNERS.items()
        ]
        return self._page([*people, {"id": "13", "type": "QUEUE"}], {"limit": 100, **request.query})

    def _pipelines(self, request, kind):
        id, labels = ("default", STAGES) if kind == "deals" else ("0", {"1": "New", "4": "Closed"})
        stages = [
            {"id": id, "label": label, "displayOrder": order, "archived": False}
            | {"metadata": {"isClosed": str("Closed" in label).lower()}}
            for order, (id, label) in enumerate(labels.items())
        ]
        return {"results": [{"id": id, "label": "Sales", "displayOrder": 0, "stages": stages[::-1]}]}

    def _property(self, request, kind, name):
        if name in PROPERTIES[kind] or (name == "countersign_key" and kind in self.unique):
            return {"name": name, "hasUniqueValue": name == "countersign_key"}
        return error(404, "OBJECT_NOT_FOUND", f"Unable to find property {name}")

    routes = (
        ("POST", OBJECTS, _create),
        ("GET", OBJECTS, _list),
        ("POST", OBJECTS + "/batch/read", _batch_read),
        ("POST", OBJECTS + "/batch/update", _batch_update),
        ("POST", OBJECTS + "/search", _search),
        ("GET", OBJECTS + "/([^/]+)", _read),
        ("PATCH", OBJECTS + "/([^/]+)", _update),
        ("DELETE", OBJECTS + "/([^/]+)", _archive),
        ("GET", OBJECTS + r"/([^/]+)/associations/(\w+)", _links),
        ("POST", r"/crm/associations/2026-09/(\w+)/(\w+)/batch/read", _links_in_bulk),
        ("GET", "/crm/owners/2026-09", _owners),
        ("GET", "/crm/pipelines/2026-09/(deals|tickets)", _pipelines),
        ("GET", r"/crm/properties/2026-09/(\w+)/(\w+)", _property),
    )


def _passes(condition, numbers):
    compare = {"GT": operator.gt, "GTE": operator.ge}[condition["operator"]]
    return compare(numbers[condition["propertyName"]], int(condition["value"]))
