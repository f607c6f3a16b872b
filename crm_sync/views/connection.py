"""Settings, CRM: the connection, the sync, and how sellers and dates map to the CRM."""

from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import requested_page
from crm_sync import connectors, directory, health, sync
from crm_sync.models import CrmOptions, Deal, Owner, OwnerAlias
from crm_sync.views.forms import FIELD_LABELS
from crm_sync.writes import DEAL_FIELDS

ZONES = sorted(available_timezones() - {"localtime", "Factory"})


class OwnerChoice(forms.Form):
    owner = forms.ModelChoiceField(
        Owner.objects.none(), label=_("Owner in the CRM"), empty_label=_("Choose…")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["owner"].queryset = Owner.objects.current().order_by("name")  # type: ignore[attr-defined]


class SellerForm(OwnerChoice):
    seller = forms.CharField(label=_("Seller's address or name"), max_length=255)
    field_order = ["seller", "owner"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["owner"].required = False


class ZoneForm(OwnerChoice):
    prefix = "zone"
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=[("", _("The team's")), *((zone, zone.replace("_", " ")) for zone in ZONES)],
    )


class ReminderForm(forms.Form):
    days = forms.IntegerField(label=_("Business days after the approval"), min_value=0, max_value=260)


@role_required(Role.ADMIN)
def show(request: SignedInRequest) -> HttpResponse:
    return _page(request)


@role_required(Role.ADMIN)
@require_POST
def test(request: SignedInRequest) -> HttpResponse:
    return render(request, "crm_sync/settings/connection.html#checks", {"checks": health.checks()})


@role_required(Role.ADMIN)
def sync_now(request: SignedInRequest) -> HttpResponse:
    """A GET only tells how far the sync is."""
    if request.method == "POST":
        sync.request(actor=request.user)
    return render(request, "crm_sync/settings/connection.html#sync", _sync_context())


@role_required(Role.ADMIN)
@require_POST
def match_seller(request: SignedInRequest) -> HttpResponse:
    form = SellerForm(request.POST)
    if not form.is_valid():
        return _page(request, status=422, seller_form=form)
    directory.match_seller(form.cleaned_data["seller"], form.cleaned_data["owner"], actor=request.user)
    return _saved(request)


@role_required(Role.ADMIN)
@require_POST
def set_time_zone(request: SignedInRequest) -> HttpResponse:
    form = ZoneForm(request.POST)
    if not form.is_valid():
        return _page(request, status=422, zone_form=form)
    directory.set_time_zone(**form.cleaned_data, actor=request.user)
    return _saved(request)


@role_required(Role.ADMIN)
@require_POST
def set_reminder(request: SignedInRequest) -> HttpResponse:
    form = ReminderForm(request.POST)
    if not form.is_valid():
        return _page(request, status=422, reminder_form=form)
    directory.set_reminder_days(form.cleaned_data["days"], actor=request.user)
    return _saved(request)


def _saved(request: SignedInRequest) -> HttpResponse:
    messages.success(request, gettext("Saved."))
    return redirect("crm-settings")


def _sync_context() -> dict[str, Any]:
    return {
        "sync": sync.state(),
        "sync_minutes": settings.CRM.crm_sync_minutes,
        "deals": Deal.objects.current().count(),
    }


def _page(request: SignedInRequest, status: int = 200, **refused_form: forms.Form) -> HttpResponse:
    crm = connectors.configured()
    context = {
        "crm": crm.label,
        "is_builtin": connectors.is_builtin(),
        "host": settings.CRM.crm_url and settings.CRM.crm_url.host,
        "demands_due_date": crm.demands_due_date,
        "unsupported": [FIELD_LABELS[field] for field in DEAL_FIELDS if field not in crm.deal_fields],
        "page": requested_page(request, OwnerAlias.objects.select_related("owner")),
        "owners": list(Owner.objects.current().order_by("name")),
        "team_zone": settings.TIME_ZONE,
        "seller_form": SellerForm(),
        "zone_form": ZoneForm(),
        "reminder_form": ReminderForm(initial={"days": CrmOptions.load().reminder_days}),
        **_sync_context(),
        **refused_form,
    }
    return render(request, "crm_sync/settings/connection.html", context, status=status)
