"""The part of BottleCRM 1.35 that is used. `make test-live` puts the same tests to the real one."""

from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

from tests.stand_ins.crm.loopback import Reply, Server

TOKEN = "bcrm_pat_stand-in"
KINDS = "/api/(accounts|contacts|opportunities|tasks|cases|interactions|users)/"
PIPELINE = str(uuid4())
STAGES = ["PROSPECTING", "QUALIFICATION", "PROPOSAL", "NEGOTIATION", "CLOSED_WON"]

EMPTY = {
    "accounts": {},
    "contacts": {"email": None, "account": None, "linked_accounts": [], "is_active": True},
    "opportunities": {"pipeline": PIPELINE, "currency": None}
    | dict.fromkeys(["amount", "closed_on", "account"])
    | {"assigned_to": [], "contacts": []},
    "tasks": dict.fromkeys(["due_date", "opportunity", "account"]) | {"assigned_to": [], "contacts": []},
    "cases": {},
    "interactions": {},
}
LINKS = {
    "account": "accounts",
    "opportunity": "opportunities",
    "assigned_to": "users",
    "contacts": "contacts",
}
LONGEST = {"tasks": ("title", 200), "cases": ("name", 64)}
LISTED_UNDER = {
    "accounts": ["active_accounts", "open_accounts"],
    "users": ["active_users", "active_users"],
    "contacts": ["results"],
}


def invalid(name, problem):
    return Reply(400, {"error": True, "errors": {name: [problem]}})


class BottleCrm(Server):
    def __init__(self):
        super().__init__()
        self.records = {kind: {} for kind in [*EMPTY, "users"]}
        for email in ("maya@vendor.example", "li.na@vendor.example"):
            id = str(uuid4())
            self.records["users"][id] = {"id": id, "user_details": {"email": email, "name": ""}}

    def admit(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            raise Reply(403, {"detail": "Organization context is required. Please login again."})

    def _save(self, kind, record):
        name, longest = LONGEST.get(kind, ("name", 255))
        if len(record.get(name, "")) > longest:
            raise invalid(name, f"Ensure this field has no more than {longest} characters.")
        if kind == "cases" and any(each["name"] == record["name"] for each in self.records[kind].values()):
            raise invalid("name", "Case already exists with this name")
        if record.get("opportunity") and record.get("account"):
            raise invalid("account", "A task can only be linked to one parent entity")
        if record.get("stage") == "CLOSED_WON" and not record["closed_on"]:
            raise invalid("closed_on", "A deal cannot be closed without the date it closed on.")
        for name in ("account", "opportunity"):
            if record.get(name) and record[name] not in self.records[LINKS[name]]:
                raise invalid(name, "Invalid pk - object does not exist.")
        for name in {"assigned_to", "contacts"} & record.keys():  # Unknown ids are dropped in silence.
            record[name] = [id for id in record[name] if id in self.records[LINKS[name]]]
        if record.get("amount"):
            record["amount"] = f"{Decimal(record['amount']):.2f}"
        self.records[kind][record["id"]] = record

    def _get(self, kind, id):
        if id not in self.records[kind]:
            raise Reply(404, {"detail": "No such record."})
        return self.records[kind][id]

    def _shown(self, kind, record):
        links = {} if kind == "contacts" else {name: record[name] for name in LINKS if record.get(name)}
        return record | {
            name: [{"id": each} for each in ids] if isinstance(ids, list) else {"id": ids}
            for name, ids in links.items()
        }

    def _create(self, request, kind):
        id = str(uuid4())
        self._save(
            kind, {"id": id, "created_at": datetime.now(UTC).isoformat(), **EMPTY[kind], **request.json}
        )
        return {"error": False} | ({} if kind == "tasks" else {"id": id})

    def _list(self, request, kind):
        query = request.query
        rows = sorted(self.records[kind].values(), key=lambda row: row["id"], reverse=True)
        for name in {"opportunity", "account", "contact"} & query.keys():
            rows = [row for row in rows if row[name] == query[name]]
        if "search" in query:
            rows = [row for row in rows if query["search"] in row["description"]]
        start = int(query.get("offset", 0))
        page = [self._shown(kind, row) for row in rows[start : start + int(query.get("limit", 10))]]
        if kind == "tasks":
            page = [{name: value for name, value in row.items() if name != "description"} for row in page]
        for key in reversed(LISTED_UNDER.get(kind, [kind])):
            page = {key: page}
        return page

    def _read(self, request, kind, id):
        return {"task_obj" if kind == "tasks" else "opportunity_obj": self._shown(kind, self._get(kind, id))}

    def _update(self, request, kind, id):
        self._save(kind, self._get(kind, id) | request.json)
        return {"error": False}

    def _delete(self, request, kind, id):
        del self.records[kind][self._get(kind, id)["id"]]
        return {"error": False}

    def _pipelines(self, request):
        stages = [
            {"code": code, "label": code.replace("_", " ").title(), "order": order}
            | {"kind": "won" if "WON" in code else "open"}
            for order, code in enumerate(STAGES)
        ]
        return {"pipelines": [{"id": PIPELINE, "name": "Sales", "stages": stages}]}

    routes = (
        ("GET", "/api/opportunities/pipelines/", _pipelines),
        ("GET", KINDS, _list),
        ("POST", KINDS, _create),
        ("GET", KINDS + "([^/]+)/", _read),
        ("PATCH", KINDS + "([^/]+)/", _update),
        ("DELETE", KINDS + "([^/]+)/", _delete),
    )
