from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core import accounts
from core.access import SignedInRequest, role_required
from core.models import ApiToken, Role, User


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"), label=_("Acts as"), empty_label=None
    )
    kind = forms.ChoiceField(label=_("Allows"), choices=ApiToken.Kind.choices)


@never_cache
@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None, initial={"user": request.user}), None
    if form.is_valid():
        secret = accounts.issue_token(**form.cleaned_data, actor=request.user)
        form = TokenForm(initial={"user": request.user})
    tokens = ApiToken.objects.select_related("user").order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    context = {"form": form, "secret": secret, "tokens": tokens}
    return render(request, "core/tokens.html", context, status=422 if form.is_bound else 200)


@role_required(Role.ADMIN)
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=pk)
    accounts.revoke_token(token, actor=request.user)
    messages.success(request, gettext("Revoked the token %(name)s.") % {"name": token})
    return redirect("tokens")
