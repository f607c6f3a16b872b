"""The kinds of record on the CRM's pages. Each has a table of its name in `crm_sync/records/`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from crm_sync import connectors
from crm_sync.models import Company, Contact, CrmTask, Deal, Owner, Stage, Ticket
from crm_sync.views import forms

MOST_SEARCH_WORDS = 8


@dataclass(frozen=True)
class Section:
    name: str
    singular: str
    title: StrOrPromise
    add_label: StrOrPromise
    rows: Callable[[], QuerySet[Any]]
    form: type[forms.RecordForm]
    searched: tuple[str, ...]
    is_open: Q | None = None
    is_synced: bool = True
    """Whether an outside CRM's records of this kind are copied here."""
    is_paged: bool = True

    @property
    def list_route(self) -> str:
        return f"crm-{self.name}"

    @property
    def record_route(self) -> str:
        return f"crm-{self.singular}"

    @property
    def add_route(self) -> str:
        return f"crm-add-{self.singular}"

    @property
    def is_shown(self) -> bool:
        return self.is_synced or connectors.is_builtin()

    def matching(self, words: str, state: str) -> QuerySet[Any]:
        rows = self.rows()
        for word in words.split()[:MOST_SEARCH_WORDS]:
            rows = rows.filter(Q(*(_contains(name, word) for name in self.searched), _connector=Q.OR))
        if self.is_open and state in ("open", "closed"):
            rows = rows.filter(self.is_open if state == "open" else ~self.is_open)
        return rows


def _contains(column: str, word: str) -> Q:
    return Deal.name_contains(word) if column == "deal__name" else Q((f"{column}__icontains", word))


DEALS = Section(
    "deals",
    "deal",
    _("Deals"),
    _("Add a deal"),
    lambda: Deal.objects.current().select_related("stage", "owner", "company"),
    forms.DealForm,
    searched=("name", "company__name", "owner__name", "stage__name", "external_id"),
    is_open=~Q(stage__closes=True),
)
CONTACTS = Section(
    "contacts",
    "contact",
    _("Contacts"),
    _("Add a contact"),
    lambda: Contact.objects.current().select_related("company"),
    forms.ContactForm,
    searched=("name", "email", "company__name"),
)
TASKS = Section(
    "tasks",
    "task",
    _("Tasks"),
    _("Add a task"),
    lambda: CrmTask.objects.select_related("assignee", "deal"),
    forms.TaskForm,
    searched=("title", "assignee__name", "deal__name"),
    is_open=Q(state="open"),
    is_synced=False,
)
TICKETS = Section(
    "tickets",
    "ticket",
    _("Tickets"),
    _("Add a ticket"),
    Ticket.objects.all,
    forms.TicketForm,
    searched=("title", "description", "team", "customer_id"),
    is_open=Q(state="open"),
    is_synced=False,
)
COMPANIES = Section(
    "companies",
    "company",
    _("Companies"),
    _("Add a company"),
    Company.objects.current,
    forms.NamedForm,
    searched=("name",),
)
OWNERS = Section(
    "owners",
    "owner",
    _("Owners"),
    _("Add an owner"),
    Owner.objects.current,
    forms.OwnerForm,
    searched=("name", "email"),
)
STAGES = Section(
    "stages",
    "stage",
    _("Stages"),
    _("Add a stage"),
    lambda: Stage.objects.current().select_related("pipeline").order_by("pipeline", "position"),
    forms.StageForm,
    searched=("name", "pipeline__name"),
    is_paged=False,
)

SECTIONS = (DEALS, TASKS, CONTACTS, COMPANIES, TICKETS, OWNERS, STAGES)
