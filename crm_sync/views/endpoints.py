"""Settings, Webhooks."""

from django import forms
from django.contrib import messages
from django.core.validators import URLValidator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core import jobs
from core.access import SignedInRequest, role_required
from core.i18n import say
from core.models import Role
from core.views.forms import refusal_shown_in
from crm_sync import webhooks
from crm_sync.models import Delivery, Endpoint

MOST_COUNTED = 1000


class EndpointForm(forms.Form):
    url = forms.URLField(
        label=_("Address"),
        max_length=2000,
        assume_scheme="https",
        validators=[URLValidator(["https", "http"], message=_("It must begin with https:// or http://."))],
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://"}),
    )


@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    form = EndpointForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_in(form):
            webhooks.add_endpoint(form.cleaned_data["url"], actor=request.user)
            return redirect("webhooks")
    context = {"form": form, "endpoints": [_progress(each) for each in Endpoint.objects.order_by("-pk")]}
    return render(request, "crm_sync/settings/webhooks.html", context, status=422 if form.is_bound else 200)


@role_required(Role.ADMIN)
@require_POST
def act(request: SignedInRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    match request.POST.get("way"):
        case "remove":
            webhooks.remove_endpoint(endpoint, actor=request.user)
        case "resend":
            webhooks.resend_failed(endpoint, actor=request.user)
        case "test":
            try:
                webhooks.ping(endpoint)
                messages.success(request, gettext("The endpoint took the test message."))
            except (jobs.Retry, jobs.GiveUp) as failure:
                messages.error(request, say(failure.reason))
        case _:
            raise Http404
    return redirect("webhooks")


def _progress(endpoint: Endpoint) -> dict[str, object]:
    waiting = endpoint.webhooks.filter(state=Delivery.State.WAITING)
    failed = endpoint.webhooks.filter(state=Delivery.State.FAILED)
    return {
        "endpoint": endpoint,
        "waiting": waiting[:MOST_COUNTED].count(),
        "failed": failed[:MOST_COUNTED].count(),
        "error": (waiting | failed).filter(error__isnull=False).values_list("error", flat=True).last(),
    }
