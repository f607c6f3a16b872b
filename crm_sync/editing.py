"""What people change by hand in the built-in CRM."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import models, transaction

from core import audit
from core.access import require
from core.errors import Forbidden, Invalid
from core.models import Role, User
from core.values import phrase
from crm_sync import connectors, directory, tasks
from crm_sync.connectors.builtin import remote_task
from crm_sync.models import Company, Contact, CrmTask, Deal, Task

M = TypeVar("M", bound=models.Model)


@transaction.atomic
def save(record: M, values: Mapping[str, Any], *, actor: User) -> M:
    """Add a record, or set these fields of it and no others. A company is given by its name."""
    _may_edit(actor)
    is_new, generated = record.pk is None, _generated_task(record, values, actor)
    if not is_new:
        record = type(record)._default_manager.select_for_update(no_key=True).get(pk=record.pk)
    before = record.values() if isinstance(record, Deal) else {}
    for name, value in values.items():
        setattr(record, name, _company(value) if name == "company" else value)
    if isinstance(record, Deal) and not is_new:
        record.note_changes(before)
    record.save()
    if generated and isinstance(record, CrmTask):
        tasks.observe(generated, remote_task(record))
        tasks.refresh(generated)
    summary = phrase("Added a record to the CRM") if is_new else phrase("Edited a record in the CRM")
    audit.record("crm.added" if is_new else "crm.edited", summary, actor=actor, subject=record)
    return record


@transaction.atomic
def link_contact(deal: Deal, name: str, email: str, *, actor: User) -> None:
    """The contact with this address joins the deal, and is added to the CRM if they are new."""
    _may_edit(actor)
    contact = directory.adopt_contact(name, email, deal.external_id)
    Contact.objects.filter(pk=contact.pk, company=None).update(company=deal.company)
    deal.contacts.add(contact)
    audit.record("crm.edited", phrase("Added a contact to a deal"), actor=actor, subject=deal)


@transaction.atomic
def unlink_contact(deal: Deal, contact: Contact, *, actor: User) -> None:
    _may_edit(actor)
    deal.contacts.remove(contact)
    audit.record("crm.edited", phrase("Took a contact off a deal"), actor=actor, subject=deal)


def _may_edit(actor: User) -> None:
    require(actor, Role.REVIEWER)
    if not connectors.is_builtin():
        crm = connectors.configured().label
        raise Invalid(phrase("These records are copies. Change them in %(crm)s.", crm=crm))


def _generated_task(record: models.Model, values: Mapping[str, Any], actor: User) -> Task | None:
    """Countersign's own row for a generated task, locked first as the worker locks it."""
    if not isinstance(record, CrmTask) or not record.key:
        return None
    states = {record.state, values.get("state")}
    if (values.keys() - {"state"} or Task.State.CANCELLED in states) and not actor.is_manager:
        raise Forbidden(phrase("Only a manager may edit or cancel a generated task."))
    return Task.objects.select_for_update(no_key=True).filter(crm="builtin", external_id=record.pk).first()


def _company(name: str) -> Company | None:
    if not name:
        return None
    return Company.objects.current().filter(name__iexact=name).first() or Company.objects.create(name=name)
