"""The admin's list of sellers, and how each is reached."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, Max, OuterRef
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.i18n import say
from core.models import Role, User
from crm_sync.errors import RemoteError
from extraction.models import CallSeller
from review.models import ChatHook, SellerMessage
from review.sellers import chat, hooks, wording

_SECURE = re.compile(r"https://|http://(localhost|127\.0\.0\.1)[:/]")


class HookForm(forms.Form):
    service = forms.ChoiceField(label=_("Service"), choices=ChatHook.Service.choices)
    url = forms.URLField(
        label=_("Webhook address"),
        max_length=500,
        assume_scheme="https",
        help_text=_("Whoever reads its channel sees the titles of this seller's calls and actions."),
        widget=forms.URLInput({"autocomplete": "off"}),
    )
    secret = forms.CharField(
        label=_("Signing secret"),
        required=False,
        max_length=200,
        help_text=_("Only for a Feishu bot that verifies signatures."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if not _SECURE.match(url):
            raise forms.ValidationError(gettext("The address is a secret, so it must start with https://."))
        return url

    def clean(self) -> None:
        if self.cleaned_data.get("secret") and self.cleaned_data.get("service") == ChatHook.Service.SLACK:
            self.add_error("secret", gettext("Slack's webhooks take no secret. Clear it, or choose Feishu."))


@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    has_calls = Exists(CallSeller.objects.filter(address=Lower(OuterRef("email"))))
    sellers = User.objects.filter(role=Role.SELLER, is_active=True).annotate(has_calls=has_calls)
    newest = SellerMessage.objects.values("seller", "channel").annotate(last=Max("pk")).values("last")
    last: dict[int, dict[str, Any]] = {}
    for message in SellerMessage.objects.filter(pk__in=newest):
        last.setdefault(message.seller_id, {})[message.channel] = message
    rows = [
        (each, last.get(each.pk, {}))
        for each in sellers.select_related("chat_hook").order_by("team", "username")
    ]
    return render(request, "review/sellers/sellers.html", {"rows": rows, "has_address": settings.BASE_URL})


@sensitive_post_parameters()
@role_required(Role.ADMIN)
def hook(request: SignedInRequest, pk: int) -> HttpResponse:
    seller = get_object_or_404(User, pk=pk, role=Role.SELLER)
    form = HookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        hooks.set_hook(seller, **form.cleaned_data, actor=request.user)
        messages.success(request, gettext("Saved the webhook. Send a test to see that it works."))
        return redirect("seller-chat", pk)
    context = {"seller": seller, "form": form}
    return render(request, "review/sellers/chat.html", context, status=422 if form.is_bound else 200)


@role_required(Role.ADMIN)
@require_POST
def try_hook(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ChatHook, pk=pk)
    try:
        with translation.override(found.seller.language or settings.LANGUAGE_CODE):
            chat.send(found, wording.for_a_test())
    except RemoteError as error:
        messages.error(request, say(error.reason))
    else:
        messages.success(request, gettext("%(system)s took the test message.") % {"system": found})
    return redirect("seller-chat", pk)


@role_required(Role.ADMIN)
@require_POST
def remove_hook(request: SignedInRequest, pk: int) -> HttpResponse:
    hooks.remove_hook(get_object_or_404(User, pk=pk), actor=request.user)
    return redirect("sellers")
