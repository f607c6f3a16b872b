from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core import accounts
from core.access import SignedInRequest, role_required
from core.models import Role, User
from core.views.forms import refusal_shown_in


class TeamInput(forms.TextInput):
    template_name = "core/team_input.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"teams": accounts.teams()}


class UserForm(forms.Form):
    """The page sends back the values that it showed, so one admin's save keeps another's changes."""

    first_name = forms.CharField(
        label=_("First name"), required=False, max_length=150, show_hidden_initial=True
    )
    last_name = forms.CharField(
        label=_("Last name"), required=False, max_length=150, show_hidden_initial=True
    )
    email = forms.EmailField(label=_("E-mail address"), required=False, show_hidden_initial=True)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Role.choices,
        initial=Role.REVIEWER.value,
        show_hidden_initial=True,
        help_text=_(
            "Sellers see only the calls that their address was on. Reviewers decide on every call's actions. "
            "Managers also change tasks and read the audit log. Admins also set policy and manage people."
        ),
    )
    team = forms.CharField(
        label=_("Team"),
        required=False,
        max_length=100,
        show_hidden_initial=True,
        help_text=_("Choose one, or type a new name. A manager's pages open on their own team."),
        widget=TeamInput({"list": "teams", "autocomplete": "off"}),
    )


class NewUserForm(UserForm):
    name = forms.CharField(
        label=_("User name"),
        max_length=150,
        help_text=_("What they sign in with: letters, digits and @ . + - _"),
        widget=forms.TextInput({"autofocus": True, "autocapitalize": "none", "autocomplete": "off"}),
    )
    field_order = ["name"]


@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    return render(request, "core/users.html", {"people": User.objects.order_by("-is_active", "username")})


@never_cache
@role_required(Role.ADMIN)
def add(request: SignedInRequest) -> HttpResponse:
    form = NewUserForm(request.POST or None, initial={"role": request.GET.get("role", Role.REVIEWER)})
    if form.is_valid():
        with refusal_shown_in(form):
            person, password = accounts.add_user(**form.cleaned_data, actor=request.user)
            return render(request, "core/add_user.html", {"person": person, "password": password})
    return render(request, "core/add_user.html", {"form": form}, status=422 if form.is_bound else 200)


@role_required(Role.ADMIN)
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    initial = {name: getattr(person, name) for name in UserForm.base_fields}
    form = UserForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusal_shown_in(form):
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            accounts.change_user(person, actor=request.user, **changes)
            messages.success(request, gettext("Saved %(name)s.") % {"name": person.username})
            return redirect("settings")  # An admin who has just stepped down may not see the list.
    context = {"person": person, "form": form}
    return render(request, "core/user.html", context, status=422 if form.is_bound else 200)


@role_required(Role.ADMIN)
@require_POST
def set_active(request: SignedInRequest, pk: int) -> HttpResponse:
    person, active = get_object_or_404(User, pk=pk), request.POST.get("active") == "yes"
    accounts.set_active(person, active, actor=request.user)
    said = gettext("%(name)s can sign in again.") if active else gettext("%(name)s can no longer sign in.")
    messages.success(request, said % {"name": person})
    return redirect("users")


@never_cache
@role_required(Role.ADMIN)
@require_POST
def reset_password(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    password = accounts.reset_password(person, actor=request.user)
    if person == request.user:
        request.user = person
        update_session_auth_hash(request, person)
    return render(request, "core/secret.html", {"secret": password, "person": person})
