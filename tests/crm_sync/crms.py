"""Fixtures that put the product in front of a CRM, with a proxy between them."""

from contextlib import contextmanager
from datetime import date, timedelta

import pytest

from core.models import User
from crm_sync import directory, editing, sync
from crm_sync.models import Company, Contact, CrmTask, Deal, LoggedMail, Owner, Ticket
from crm_sync.settings import CrmSettings
from tests.core.factories import UserFactory
from tests.stand_ins.crm import desks
from tests.stand_ins.crm.desks import Seen
from tests.stand_ins.crm.loopback import Proxy

OUTSIDE = ["hubspot", "salesforce", "bottlecrm"]


class BuiltinDesk:
    def __init__(self):
        self.user: User = UserFactory(username="at-the-desk", role="manager")
        for name, email in [("Maya Chen", "maya@vendor.example"), ("Na Li", "li.na@vendor.example")]:
            Owner.objects.create(name=name, email=email)

    def add_company(self, name):
        return Company.objects.create(name=name).external_id

    def add_contact(self, name, email, company):
        company = Company.objects.get(external_id=company)
        return Contact.objects.create(name=name, email=email, company=company).external_id

    def add_deal(self, name, company=None, contacts=()):
        values = {"stage": "Qualification", "amount": "40000", "close_date": date(2027, 6, 30)}
        deal = directory.adopt_deal(id=name, name=name, **values)
        deal.company = Company.objects.filter(external_id=company).first()
        deal.save()
        deal.contacts.set(Contact.objects.filter(external_id__in=contacts))
        return deal.external_id

    def deal(self, id):
        return Deal.objects.get(external_id=id).values()

    def set_amount(self, id, amount):
        Deal.objects.filter(external_id=id).update(amount=amount)

    def win(self, id):
        deal = Deal.objects.get(external_id=id)
        editing.save(deal, {"stage": deal.stages()[-2]}, actor=self.user)

    def delete_deal(self, id):
        Deal.objects.filter(external_id=id).update(archived=True)

    def tasks(self):
        return [self._task(task) for task in CrmTask.objects.exclude(state="cancelled").order_by("pk")]

    def rename_task(self, id, title):
        editing.save(CrmTask.objects.get(pk=id), {"title": title}, actor=self.user)

    def complete_task(self, id):
        editing.save(CrmTask.objects.get(pk=id), {"state": "completed"}, actor=self.user)

    def delete_task(self, id):
        editing.save(CrmTask.objects.get(pk=id), {"state": "cancelled"}, actor=self.user)

    def tickets(self):
        return [
            Seen(str(each.pk), each.title, f"{each.description} {each.team}") for each in Ticket.objects.all()
        ]

    def mail(self, contact):
        return [each.title for each in LoggedMail.objects.filter(contact__external_id=contact)]

    def _task(self, task):
        source = task.source
        notes = [
            *source["quotes"],
            source["call_id"],
            source["pipeline_version"],
            source["link"],
            task.waiting_on,
        ]
        links = frozenset(each.external_id for each in (task.deal, task.contact, task.company) if each)
        owner, due = task.assignee and task.assignee.external_id, task.due_date and str(task.due_date)
        return Seen(str(task.pk), task.title, "\n".join(notes), owner, due, links)


@contextmanager
def connected(desk, settings):
    """The desk, whose CRM is now the configured one. Requests to it go through `desk.proxy`."""
    with Proxy(desk.url) as desk.proxy:
        settings.CRM = CrmSettings(**desk.options, crm_url=desk.proxy.url)
        yield desk


@contextmanager
def stand_in(crm, settings):
    with desks.stand_in(crm) as desk, connected(desk, settings):
        if crm == "salesforce":  # Its records were not changed a moment ago, so no update waits a second.
            desk.server.behind = timedelta(minutes=1)
        yield desk


def furnish(desk):
    """A deal with its company and contact, synced."""
    desk.company = desk.add_company("Acme")
    desk.contact = desk.add_contact("Tom Ruiz", "tom@acme.example", desk.company)
    desk.deal_id = desk.add_deal("Acme renewal", desk.company, [desk.contact])
    sync.run()
    assert sync.state().error is None
    desk.row = Deal.objects.get(external_id=desk.deal_id)
    desk.maya, desk.li = (Owner.objects.get(email__startswith=name).external_id for name in ("maya", "li"))
    return desk


@pytest.fixture
def hubspot(db, settings):
    with stand_in("hubspot", settings) as desk:
        yield furnish(desk)


@pytest.fixture
def salesforce(db, settings):
    with stand_in("salesforce", settings) as desk:
        yield furnish(desk)


@pytest.fixture(params=OUTSIDE)
def outside(request, db, settings):
    with stand_in(request.param, settings) as desk:
        yield furnish(desk)


@pytest.fixture(params=["builtin", *OUTSIDE])
def crm(request, db, settings):
    if request.param == "builtin":
        yield furnish(BuiltinDesk())
        return
    with stand_in(request.param, settings) as desk:
        yield furnish(desk)
