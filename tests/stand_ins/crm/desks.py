"""A person at each outside CRM, who sets records up, changes them and sees what is really there.

Every desk has the same methods, and none goes through a connector.
"""

import html
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

import httpx2

from tests.stand_ins.crm import bottlecrm, hubspot, salesforce

LOOPBACK = {"trust_env": False, "verify": False}  # Plain HTTP, so no certificates need loading.


@dataclass
class Seen:
    id: str
    title: str
    notes: str
    owner: str | None = None
    due: str | None = None
    links: frozenset = frozenset()


@contextmanager
def stand_in(crm):
    servers = {
        "hubspot": hubspot.HubSpot,
        "salesforce": salesforce.Salesforce,
        "bottlecrm": bottlecrm.BottleCrm,
    }
    with servers[crm]() as server:
        if crm == "bottlecrm":
            yield BottleDesk(server.url, bottlecrm.TOKEN)
        else:
            yield {"hubspot": HubSpotDesk, "salesforce": SalesforceDesk}[crm](server)


class _AtStandIn:
    def __init__(self, server):
        self.server, self.url = server, server.url

    def _change(self, kind, id, values):
        with self.server.lock:
            self.server.change(kind, self.server.records[kind][id], values)


class HubSpotDesk(_AtStandIn):
    options = {"crm": "hubspot", "crm_token": hubspot.TOKEN}

    def add_company(self, name):
        return self.server.add("companies", {"name": name})

    def add_contact(self, name, email, company):
        first, _, last = name.partition(" ")
        id = self.server.add("contacts", {"firstname": first, "lastname": last, "email": email})
        self.server.link("contacts", id, "companies", company, 1)
        return id

    def add_deal(self, name, company=None, contacts=()):
        values = {"dealname": name, "pipeline": "default", "dealstage": "901", "amount": "40000"}
        id = self.server.add(
            "deals", values | {"closedate": "2027-06-30T12:00:00Z", "hubspot_owner_id": "11"}
        )
        for kind, other in [
            *([("companies", company)] if company else []),
            *(("contacts", c) for c in contacts),
        ]:
            self.server.link("deals", id, kind, other, 5 if kind == "companies" else 3)
        return id

    def deal(self, id):
        values = self.server.records["deals"][id]["values"]
        return {
            "stage": hubspot.STAGES[values["dealstage"]],
            "amount": _plain(values["amount"]),
            "close_date": values["closedate"][:10] or None,
            "next_step": values.get("hs_next_step") or None,
        }

    def set_amount(self, id, amount):
        self._change("deals", id, {"amount": amount})

    def win(self, id):
        self._change("deals", id, {"dealstage": "904"})

    def delete_deal(self, id):
        del self.server.records["deals"][id]

    def tasks(self):
        return [self._task(id, each["values"]) for id, each in self.server.records["tasks"].items()]

    def rename_task(self, id, title):
        self._change("tasks", id, {"hs_task_subject": title})

    def complete_task(self, id):
        self._change("tasks", id, {"hs_task_status": "COMPLETED"})

    def delete_task(self, id):
        del self.server.records["tasks"][id]

    def tickets(self):
        tickets = self.server.records["tickets"].items()
        return [Seen(id, each["values"]["subject"], each["values"]["content"]) for id, each in tickets]

    def mail(self, contact):
        ids = self.server.linked("contacts", contact, "emails")
        return [self.server.records["emails"][id]["values"]["hs_email_subject"] for id in ids]

    def _task(self, id, values):
        notes = values["hs_task_body"].replace("<br>", "\n")
        assert "<" not in notes, "HubSpot shows the notes as HTML."
        kinds = ("deals", "contacts", "companies")
        links = frozenset(other for kind in kinds for other in self.server.linked("tasks", id, kind))
        owner, due = values.get("hubspot_owner_id") or None, values["hs_timestamp"][:10]
        return Seen(id, values["hs_task_subject"], html.unescape(notes), owner, due, links)


class SalesforceDesk(_AtStandIn):
    options = {"crm": "salesforce", "crm_client_id": salesforce.CLIENT[0]}
    options |= {"crm_client_secret": salesforce.CLIENT[1]}

    def add_company(self, name):
        return self.server.add("Account", {"Name": name})

    def add_contact(self, name, email, company):
        return self.server.add("Contact", {"Name": name, "Email": email, "AccountId": company})

    def add_deal(self, name, company=None, contacts=()):
        values = {"Name": name, "StageName": "Qualification", "Amount": 40000.0, "CloseDate": "2027-06-30"}
        id = self.server.add("Opportunity", values | {"AccountId": company})
        for contact in contacts:
            self.server.add("OpportunityContactRole", {"OpportunityId": id, "ContactId": contact})
        return id

    def deal(self, id):
        row = self.server.records["Opportunity"][id]
        return {
            "stage": row["StageName"].partition("/")[0],
            "amount": _plain(row["Amount"]),
            "close_date": row["CloseDate"],
            "next_step": row.get("NextStep"),
        }

    def set_amount(self, id, amount):
        self._change("Opportunity", id, {"Amount": float(amount)})

    def win(self, id):
        self._change("Opportunity", id, {"StageName": "Closed Won"})

    def delete_deal(self, id):
        self.server.delete("Opportunity", id)

    def tasks(self):
        return [self._task(row) for row in self.server.living("Task") if row.get("TaskSubtype") != "Email"]

    def rename_task(self, id, title):
        self._change("Task", id, {"Subject": title})

    def complete_task(self, id):
        self._change("Task", id, {"Status": "Completed"})

    def delete_task(self, id):
        self.server.delete("Task", id)

    def tickets(self):
        return [Seen(row["Id"], row["Subject"], row["Description"]) for row in self.server.living("Case")]

    def mail(self, contact):
        logged = (row for row in self.server.living("Task") if row.get("TaskSubtype") and row["IsClosed"])
        return [row["Subject"].removeprefix("Email: ") for row in logged if row["WhoId"] == contact]

    def _task(self, row):
        links = frozenset(filter(None, [row.get("WhatId"), row.get("WhoId")]))
        return Seen(
            row["Id"], row["Subject"], row["Description"], row["OwnerId"], row.get("ActivityDate"), links
        )


class BottleDesk:
    """Through the API, so that it serves the stand-in and the real one alike."""

    def __init__(self, url, token):
        self.url, self.options = url, {"crm": "bottlecrm", "crm_token": token}
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx2.Client(base_url=f"{url}/api/", headers=headers, timeout=120, **LOOPBACK)

    def empty(self):
        lists = {"tasks": "tasks", "cases": "cases", "opportunities": "opportunities", "contacts": "results"}
        for kind, key in lists.items():
            for row in self._all(kind)[key]:
                self._call("DELETE", f"{kind}/{row['id']}/")
        for row in self._all("accounts")["active_accounts"]["open_accounts"]:
            self._call("DELETE", f"accounts/{row['id']}/")

    def add_company(self, name):
        return self._call("POST", "accounts/", name=name)["id"]

    def add_contact(self, name, email, company):
        first, _, last = name.partition(" ")
        self._call("POST", "contacts/", first_name=first, last_name=last, email=email, account=company)
        return next(row["id"] for row in self._all("contacts")["results"] if row["email"] == email.lower())

    def add_deal(self, name, company=None, contacts=()):
        values = {"stage": "QUALIFICATION", "amount": "40000", "closed_on": "2027-06-30", "account": company}
        return self._call("POST", "opportunities/", name=name, contacts=list(contacts), **values)["id"]

    def deal(self, id):
        row = self._call("GET", f"opportunities/{id}/")["opportunity_obj"]
        stage = row["stage"].replace("_", " ").title()
        return {"stage": stage, "amount": _plain(row["amount"]), "close_date": row["closed_on"]}

    def set_amount(self, id, amount):
        self._call("PATCH", f"opportunities/{id}/", amount=amount)

    def win(self, id):
        self._call("PATCH", f"opportunities/{id}/", stage="CLOSED_WON")

    def delete_deal(self, id):
        self._call("DELETE", f"opportunities/{id}/")

    def tasks(self):
        rows = sorted(self._all("tasks")["tasks"], key=lambda row: row["created_at"])
        return [self._task(self._call("GET", f"tasks/{row['id']}/")["task_obj"]) for row in rows]

    def rename_task(self, id, title):
        self._call("PATCH", f"tasks/{id}/", title=title)

    def complete_task(self, id):
        self._call("PATCH", f"tasks/{id}/", status="Completed")

    def delete_task(self, id):
        self._call("DELETE", f"tasks/{id}/")

    def tickets(self):
        rows = self._all("cases")["cases"]
        return [Seen(row["id"], row["description"].partition("\n")[0], row["description"]) for row in rows]

    def mail(self, contact):
        return [
            row["subject"] for row in self._call("GET", f"interactions/?contact={contact}")["interactions"]
        ]

    def _task(self, row):
        links = frozenset(
            each["id"] for each in [row["opportunity"], row["account"], *row["contacts"]] if each
        )
        owner = next((each["id"] for each in row["assigned_to"]), None)
        return Seen(row["id"], row["title"], row["description"], owner, row["due_date"], links)

    def _all(self, kind):
        return self._call("GET", f"{kind}/?limit=100000&slim=true")

    def _call(self, method, path, **body):
        response = self._http.request(method, path, json=body or None)
        assert response.is_success, response.text[:500]
        return response.json()


def _plain(amount):
    return f"{Decimal(str(amount)).normalize():f}" if amount else None
