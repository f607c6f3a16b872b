"""Salesforce's REST API, as documented. It has not been compared with a live organisation."""

import base64
import itertools
import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from tests.stand_ins.crm.loopback import Reply, Server

CLIENT = ("consumer-key", "consumer-secret")
DATA = r"/services/data/v\d\d\.0"
KEY = "Countersign_Key__c"

STAGES = {"Qualification": 10.0, "Proposal/Price Quote": 75.0, "Negotiation": 90.0, "Closed Won": 100.0}
STATUSES = ["Not Started", "In Progress", "Completed"]

# A field is text of some length, a picklist, a date, a number, or a link to one of some kinds.
FIELDS = {
    "User": {"Name": 121, "Email": 128, "IsActive": bool, "UserType": ["Standard", "Guest"]},
    "Account": {"Name": 255},
    "Contact": {"Name": 121, "Email": 80, "AccountId": {"Account"}},
    "Opportunity": {
        "Name": 120,
        "StageName": list(STAGES),
        "Amount": float,
        "CloseDate": "date",
        "NextStep": 255,
        "Probability": float,
        "ForecastCategoryName": ["Pipeline", "Commit", "Closed"],
        "OwnerId": {"User"},
        "AccountId": {"Account"},
        "HasOpportunityLineItem": bool,
    },
    "OpportunityContactRole": {"OpportunityId": {"Opportunity"}, "ContactId": {"Contact"}},
    "OpportunityStage": {
        "ApiName": 255,
        "MasterLabel": 255,
        "IsActive": bool,
        "IsClosed": bool,
        "SortOrder": float,
    },
    "TaskStatus": {"ApiName": 255, "IsClosed": bool, "SortOrder": float},
    "Task": {
        "Subject": 255,
        "Description": 32_000,
        "ActivityDate": "date",
        "Status": STATUSES,
        "OwnerId": {"User"},
        "WhatId": {"Opportunity", "Account"},
        "WhoId": {"Contact"},
        "TaskSubtype": ["Task", "Email"],
    },
    "Case": {"Subject": 255, "Description": 32_000, "Priority": ["High", "Medium", "Low"]},
}
SYSTEM = {"Id", "IsDeleted", "CreatedDate", "LastModifiedDate", "SystemModstamp"}
DERIVED = {"Task": {"IsClosed"}, "Case": {"CaseNumber"}}
REQUIRED = {"Opportunity": ["Name", "StageName", "CloseDate"], "Task": ["OwnerId"]}

_STRING = r"'(?:[^'\\\n]|\\['\"\\nrtbf])*'"
_CONDITION = rf"(\w+) (=|>=|IN) ({_STRING}|\({_STRING}(?:, {_STRING})*\)|true|false|[\dT:-]{{19}}Z)"
_SOQL = re.compile(
    rf"SELECT (?P<columns>\w+(?:, \w+)*) FROM (?P<kind>\w+)"
    rf"(?: WHERE (?P<where>{_CONDITION}(?: AND {_CONDITION})*))?(?: ORDER BY (?P<order>\w+))?"
)


def error(status, code, message):
    return Reply(status, [{"errorCode": code, "message": message}])


def rate_limit(message="TotalRequests Limit exceeded."):
    return error(403, "REQUEST_LIMIT_EXCEEDED", message)


class Salesforce(Server):
    def __init__(self):
        super().__init__()
        self.fields = {kind: dict(fields) for kind, fields in FIELDS.items()}
        """Those that the app's user can see."""
        self.records = {kind: {} for kind in FIELDS}
        self.tokens = set()
        self.client = CLIENT
        self.page = 2000
        self.behind = timedelta()
        self.required_at_stage = {}
        self._numbers = itertools.count(1)
        self._cursors = {}
        people = [("Integration", "api@vendor.example"), ("Maya Chen", "maya@vendor.example")]
        self.user, *_ = (
            self.add("User", {"Name": name, "Email": email, "IsActive": True, "UserType": "Standard"})
            for name, email in [*people, ("Na Li", "li.na@vendor.example")]
        )
        for order, name in reversed(list(enumerate(STAGES))):
            stage = {"ApiName": name, "MasterLabel": name.partition("/")[0], "SortOrder": order}
            self.add("OpportunityStage", stage | {"IsActive": True, "IsClosed": "Closed" in name})
        for order, name in enumerate(STATUSES):
            self.add("TaskStatus", {"ApiName": name, "IsClosed": name == "Completed", "SortOrder": order})

    def add_key_field(self):
        self.fields["Task"][KEY] = self.fields["Case"][KEY] = 64

    def admit(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in self.tokens and not request.path.endswith("/token"):
            raise error(401, "INVALID_SESSION_ID", "Session expired or invalid")

    def add(self, kind, values):
        number = next(self._numbers)
        record = {"Id": f"00{kind[0]}{number:012}AAA", "IsDeleted": False, "CreatedDate": self._now()}
        defaults = {"Task": {"Status": STATUSES[0], "OwnerId": getattr(self, "user", None)}}
        self.change(kind, record, defaults.get(kind, {}) | values)
        self.records[kind][record["Id"]] = record | {"CaseNumber": f"{number:08}"}
        return record["Id"]

    def change(self, kind, record, values):
        for name, value in values.items():
            self._validate(kind, name, value)
        for name in REQUIRED.get(kind, []):
            if not (record | values).get(name):
                raise error(400, "REQUIRED_FIELD_MISSING", f"Required fields are missing: [{name}]")
        for name in self.required_at_stage.get(values.get("StageName"), []):
            if not (record | values).get(name):
                raise error(400, "FIELD_CUSTOM_VALIDATION_EXCEPTION", f"Fill in {name} first.")
        if KEY in values and any(each.get(KEY) == values[KEY] for each in self.living(kind)):
            raise error(400, "DUPLICATE_VALUE", "duplicate value found: <unknown> duplicates value on record")
        if record.get("HasOpportunityLineItem"):
            values = {name: value for name, value in values.items() if name != "Amount"}
        if "StageName" in values:
            values = {
                "Probability": STAGES[values["StageName"]],
                "ForecastCategoryName": "Pipeline",
                **values,
            }
        if "Status" in values:
            values = values | {"IsClosed": values["Status"] == "Completed"}
        record.update(values, LastModifiedDate=self._now(), SystemModstamp=self._now())

    def delete(self, kind, id):
        self._get(kind, id).update(IsDeleted=True, SystemModstamp=self._now())

    def living(self, kind):
        return [each for each in self.records[kind].values() if not each["IsDeleted"]]

    def _now(self):
        return (datetime.now(UTC) - self.behind).replace(microsecond=0)

    def _validate(self, kind, name, value):
        type = self.fields[kind].get(name)
        if type is None:
            raise error(400, "INVALID_FIELD", f"No such column '{name}' on sobject of type {kind}")
        if value is None:
            return
        if isinstance(type, int) and len(value) > type:
            raise error(400, "STRING_TOO_LONG", f"{name}: data value too large (max length={type})")
        if isinstance(type, list) and value not in type:
            raise error(400, "INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST", f"bad value for picklist: {value}")
        if isinstance(type, set):
            linked = next((self.records[each][value] for each in type if value in self.records[each]), None)
            if linked is None or linked["IsDeleted"]:
                raise error(400, "INVALID_CROSS_REFERENCE_KEY", "invalid cross reference id")
        is_wrong_date = type == "date" and not re.fullmatch(r"\d{4}-\d\d-\d\d", value)
        if is_wrong_date or (type is float and isinstance(value, str)):
            raise error(400, "JSON_PARSER_ERROR", f"Cannot deserialize the value of {name}")

    def _get(self, kind, id):
        record = self.records[kind].get(id)
        if record is None or record["IsDeleted"]:
            raise error(404, "ENTITY_IS_DELETED" if record else "NOT_FOUND", "entity is deleted")
        return record

    def _token(self, request):
        basic = "Basic " + base64.b64encode(":".join(self.client).encode()).decode()
        if request.headers["Authorization"] != basic or request.form != {"grant_type": "client_credentials"}:
            return Reply(400, {"error": "invalid_client", "error_description": "invalid client credentials"})
        self.tokens.add(token := f"00D!{next(self._numbers)}")
        return {"access_token": token, "instance_url": f"http://{request.headers['Host']}"}

    def _describe(self, request, kind):
        if kind not in self.fields:
            raise error(404, "NOT_FOUND", "The requested resource does not exist")
        rights = {"createable": True, "updateable": True}
        return {"fields": [{"name": name, "unique": name == KEY, **rights} for name in self.fields[kind]]}

    def _create(self, request, kind):
        return Reply(201, {"id": self.add(kind, request.json), "success": True, "errors": []})

    def _update(self, request, kind, id):
        record, unmodified = self._get(kind, id), request.headers["If-Unmodified-Since"]
        if unmodified and record["LastModifiedDate"] > parsedate_to_datetime(unmodified):
            raise error(412, "PRECONDITION_FAILED", "The record has been modified")
        self.change(kind, record, request.json)
        return Reply(204)

    def _delete(self, request, kind, id):
        self.delete(kind, id)
        return Reply(204)

    def _query(self, request, resource):
        soql = _SOQL.fullmatch(request.query["q"])
        if soql is None:
            raise error(400, "MALFORMED_QUERY", "unexpected token")
        kind, columns = soql["kind"], soql["columns"].split(", ")
        conditions = re.findall(_CONDITION, soql["where"] or "")
        filtered = {name for name, _, _ in conditions}
        unknown = {*columns, *filtered} - {*self.fields[kind], *SYSTEM, *DERIVED.get(kind, ())}
        if unknown or "Description" in filtered:
            raise error(400, "INVALID_FIELD", f"No such column, or none to filter on: {unknown}")
        rows = list(self.records[kind].values()) if resource == "queryAll" else self.living(kind)
        for condition in conditions:
            rows = _matching(rows, *condition)
        if soql["order"]:
            rows.sort(key=lambda row: row[soql["order"]])
        return self._page([{name: _json(row.get(name)) for name in columns} for row in rows])

    def _more(self, request, cursor):
        return self._page(self._cursors[cursor])

    def _page(self, rows):
        page = {"totalSize": len(rows), "done": len(rows) <= self.page, "records": rows[: self.page]}
        if not page["done"]:
            self._cursors[cursor := f"01g{next(self._numbers)}"] = rows[self.page :]
            page["nextRecordsUrl"] = f"/services/data/v65.0/query/{cursor}"
        return page

    routes = (
        ("POST", "/services/oauth2/token", _token),
        ("GET", DATA + "/(query|queryAll)", _query),
        ("GET", DATA + r"/query/(\w+)", _more),
        ("GET", DATA + r"/sobjects/(\w+)/describe", _describe),
        ("POST", DATA + r"/sobjects/(\w+)", _create),
        ("PATCH", DATA + r"/sobjects/(\w+)/(\w+)", _update),
        ("DELETE", DATA + r"/sobjects/(\w+)/(\w+)", _delete),
    )


def _matching(rows, name, operator, text):
    if operator == ">=":
        return [row for row in rows if row[name] >= datetime.fromisoformat(text)]
    if text in ("true", "false"):
        return [row for row in rows if row.get(name) == (text == "true")]
    values = {each[1:-1] for each in re.findall(_STRING, text)}
    if name.endswith("Id"):
        if not all(re.fullmatch(r"\w{15}(\w{3})?", each) for each in values):
            raise error(400, "INVALID_QUERY_FILTER_OPERATOR", "invalid ID field")
        values |= {f"{each}AAA" for each in values}
    return [row for row in rows if row.get(name) in values]


def _json(value):
    return f"{value:%Y-%m-%dT%H:%M:%S}.000+0000" if isinstance(value, datetime) else value
