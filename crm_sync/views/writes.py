"""Settings, Writes: what waits, what did not go through, and the way out of each."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from core.access import SignedInRequest, role_required
from core.errors import Conflict, Invalid
from core.i18n import say
from core.models import Role
from core.paging import requested_page
from core.values import phrase
from crm_sync import connectors, outbox
from crm_sync.errors import RemoteError
from crm_sync.models import Delivery
from crm_sync.views.forms import FIELD_LABELS
from crm_sync.writes import DealUpdate, Email, NewTask, NewTicket, Sms, TaskCancel, TaskEdit, Write

MOST_COUNTED = 999

State = Delivery.State

TABS: dict[str, tuple[StrOrPromise, Callable[[], QuerySet[Delivery]]]] = {
    "": (_("Need a person"), Delivery.objects.needing_person),
    "failed": (_("Failed"), lambda: Delivery.objects.needing_person().filter(state=State.FAILED)),
    "unknown": (_("Unknown"), lambda: Delivery.objects.needing_person().filter(state=State.UNKNOWN)),
    "conflict": (_("Conflicts"), lambda: Delivery.objects.needing_person().filter(state=State.CONFLICT)),
    "waiting": (_("Waiting"), Delivery.objects.under_way),
    "done": (_("Written"), lambda: Delivery.objects.filter(state=State.DONE)),
}
KINDS = {
    "new_task": _("Create task"),
    "task_edit": _("Edit task"),
    "task_cancel": _("Cancel task"),
    "deal_update": _("Update deal"),
    "new_ticket": _("Create ticket"),
    "email": _("Send e-mail"),
    "sms": _("Send text message"),
}
WAYS_OUT = {
    "retry": (outbox.retry, _("It will be tried again.")),
    "resend": (outbox.resend, _("It will be sent again.")),
    "hurry": (outbox.hurry, _("It will be tried as soon as it is safe.")),
    "dismiss": (outbox.dismiss, _("It will not be sent.")),
}


class Arrival(forms.Form):
    external_id = forms.CharField(required=False, max_length=255)


@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    tab = _tab(request)
    page = requested_page(request, TABS[tab][1]().select_related("payload", "deal", "task__deal"))
    counts = {name: rows()[: MOST_COUNTED + 1].count() for name, (_label, rows) in TABS.items()}
    context = {
        "tab": tab,
        "tabs": [(name, label, counts[name]) for name, (label, _rows) in TABS.items()],
        "most_counted": MOST_COUNTED,
        "page": page,
        "rows": [(each, each.write, KINDS[each.kind], _headline(each.write)) for each in page.items],
        "enabled": outbox.writes_enabled(),
    }
    return render(request, "crm_sync/settings/writes.html", context)


@role_required(Role.ADMIN)
@require_POST
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    delivery, way = get_object_or_404(Delivery, pk=pk), request.POST.get("way", "")
    try:
        if way == "edit":
            return _edit(request, delivery)
        if way == "confirm":
            outbox.confirm(delivery, actor=request.user, external_id=_checked_id(request, delivery))
            messages.success(request, gettext("It is recorded as written."))
        elif way in WAYS_OUT:
            take, message = WAYS_OUT[way]
            take(delivery, actor=request.user)
            messages.success(request, str(message))
        else:
            raise Http404
    except (Conflict, Invalid, RemoteError) as error:
        messages.error(request, say(error.reason))
    return _back(request)


@role_required(Role.ADMIN)
@require_POST
def retry_failed(request: SignedInRequest) -> HttpResponse:
    count = outbox.retry_failed(actor=request.user)
    message = ngettext("%(count)s write will be tried again.", "%(count)s writes will be tried again.", count)
    messages.success(request, message % {"count": count})
    return _back(request)


@role_required(Role.ADMIN)
@require_POST
def switch(request: SignedInRequest) -> HttpResponse:
    outbox.set_writes("resume" in request.POST, actor=request.user)
    return _back(request)


def _headline(write: Write | None) -> str:
    match write:
        case NewTask(title=text) | NewTicket(title=text) | Email(subject=text) | Sms(body=text):
            return text
        case TaskEdit(fields=task) | TaskCancel(expected=task):
            return task.title
        case DealUpdate():
            return f"{FIELD_LABELS[write.field]}: {write.expected or '—'} → {write.value or '—'}"
    return ""


def _edit(request: SignedInRequest, delivery: Delivery) -> HttpResponse:
    if outbox.reopen(delivery, actor=request.user):
        messages.success(request, gettext("It is back in the queue. Nothing is sent until it is approved."))
        return redirect("queue-item", delivery.action_id)
    messages.info(request, gettext("That write was a correction. Make it again here, as it should be."))
    return redirect("action", delivery.action_id)


def _checked_id(request: SignedInRequest, delivery: Delivery) -> str:
    """A mistyped id would have the sync report the task as deleted."""
    form = Arrival(request.POST)
    if not form.is_valid():
        raise Invalid(phrase("Copy the record's id from the CRM, or leave it empty."))
    id = str(form.cleaned_data["external_id"])
    if id and delivery.kind == "new_task" and connectors.connect().read_task(id).state == "cancelled":
        raise Invalid(phrase("The CRM has no record %(id)s.", id=id))
    return id


def _tab(request: SignedInRequest) -> str:
    return name if (name := request.GET.get("state", "")) in TABS else ""


def _back(request: SignedInRequest) -> HttpResponse:
    return redirect(reverse("writes", query={"state": tab} if (tab := _tab(request)) else None))
