"""The CRM's pages: the built-in CRM itself, or a read-only view of what is synced from another."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from core.access import SignedInRequest, role_required
from core.errors import Forbidden
from core.i18n import say
from core.models import Role
from core.paging import Page, Stretch, page_of, requested_page
from core.text import storable
from core.views.forms import refusal_shown_in
from crm_sync import connectors, directory, editing, sync
from crm_sync.models import Contact, CrmTask, Deal, Delivery, Pipeline, Stage
from crm_sync.views.forms import FIELD_LABELS, LinkForm
from crm_sync.views.sections import DEALS, SECTIONS, TASKS, Section
from crm_sync.writes import DealUpdate

LONGEST_SEARCH = 200
CHANGES_SHOWN = 20


@role_required(Role.REVIEWER)
def index(request: SignedInRequest, section: Section) -> HttpResponse:
    words, state = storable(request.GET.get("q", ""))[:LONGEST_SEARCH], request.GET.get("state", "")
    rows = section.matching(words, state)
    if not section.is_paged:
        page = Page(list(rows), None)
    elif words or state == "closed":
        page = Stretch.requested(request, section.rows()).page_of(rows)
    else:
        page = requested_page(request, rows)
    context = {
        "page": page,
        "words": words,
        "state": state,
        "sections": [each for each in SECTIONS if each.is_shown],
        "table": f"crm_sync/records/{section.name}.html",
        "sync": None if connectors.is_builtin() else sync.state(),
    }
    return _render(request, section, "index", context)


@role_required(Role.REVIEWER)
def add(request: SignedInRequest, section: Section) -> HttpResponse:
    record = section.rows().model()
    if isinstance(record, CrmTask) and (deal_pk := request.GET.get("deal", "")[:18]).isdecimal():
        record.deal = get_object_or_404(Deal.objects.current(), pk=deal_pk)
        record.assignee = record.deal.owner
    if (
        isinstance(record, Deal | Stage)
        and connectors.is_builtin()
        and not Pipeline.objects.current().exists()
    ):
        directory.pipeline_of(directory.STOCK_STAGES)
    return _edit(request, section, record)


@role_required(Role.REVIEWER)
def edit(request: SignedInRequest, section: Section, pk: int) -> HttpResponse:
    return _edit(request, section, get_object_or_404(section.rows(), pk=pk))


@role_required(Role.REVIEWER)
def show_deal(request: SignedInRequest, pk: int) -> HttpResponse:
    """A deal that the CRM no longer has is shown too, since calls link to it."""
    deal = get_object_or_404(Deal.objects.select_related("stage", "owner", "company"), pk=pk)
    form = LinkForm(request.POST or None)
    if form.is_valid():
        editing.link_contact(deal, **form.cleaned_data, actor=request.user)
        return redirect("crm-deal", pk)
    tasks = TASKS.rows().filter(deal=deal) if deal.crm == "builtin" else deal.tasks.select_related("assignee")
    context = {
        "deal": deal,
        "form": form,
        "stages": deal.stages(),
        "changes": _changes_to(deal),
        "contacts": page_of(deal.contacts.filter(archived=False), size=200).items,
        "page": requested_page(request, tasks),
    }
    return _render(request, DEALS, "deal", context, status=422 if form.is_bound else 200)


@role_required(Role.REVIEWER)
@require_POST
def unlink_contact(request: SignedInRequest, pk: int, contact_pk: int) -> HttpResponse:
    deal, contact = get_object_or_404(Deal, pk=pk), get_object_or_404(Contact, pk=contact_pk)
    editing.unlink_contact(deal, contact, actor=request.user)
    return redirect("crm-deal", pk)


def _changes_to(deal: Deal) -> list[tuple[Delivery, DealUpdate, StrOrPromise]]:
    """The latest that Countersign wrote."""
    written = deal.updates.filter(state=Delivery.State.DONE).select_related("payload")
    return [
        (delivery, write, FIELD_LABELS[write.field])
        for delivery in page_of(written, size=CHANGES_SHOWN).items
        if isinstance(write := delivery.write, DealUpdate)
    ]


def _edit(request: SignedInRequest, section: Section, record: Any) -> HttpResponse:
    if not connectors.is_builtin():
        messages.info(request, gettext("Change records in the CRM itself. This is a copy."))
        return redirect(section.list_route if section.is_shown else DEALS.list_route)
    form = section.form(request.POST or None, record)
    if form.is_valid():
        try:
            with refusal_shown_in(form):
                saved = editing.save(record, form.values(), actor=request.user)
                messages.success(request, gettext("Saved %(name)s.") % {"name": saved})
                deal_pk = saved.pk if isinstance(saved, Deal) else getattr(saved, "deal_id", None)
                return redirect("crm-deal", deal_pk) if deal_pk else redirect(section.list_route)
        except Forbidden as error:
            form.add_error(None, say(error.reason))
    mail = page_of(record.mail.all()).items if isinstance(record, Contact) and record.pk else []
    context = {"record": record, "form": form, "mail": mail}
    return _render(request, section, "form", context, status=422 if form.is_bound else 200)


def _render(
    request: SignedInRequest, section: Section, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    if not section.is_shown:
        raise Http404
    common = {"section": section, "editable": connectors.is_builtin(), "crm": connectors.configured().label}
    return render(request, f"crm_sync/records/{template}.html", context | common, status=status)
