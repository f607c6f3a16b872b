from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from core.access import SignedInRequest, role_required
from core.models import Role
from core.views.forms import refusal_shown_in
from support import kinds, options
from support.models import SupportOptions, Team
from support.views.forms import RetentionForm, TeamFormSet


@role_required(Role.ADMIN)
def edit(request: SignedInRequest) -> HttpResponse:
    stored, sent = SupportOptions.load(), request.POST or None
    teams = TeamFormSet(sent, initial=[team.model_dump() for team in stored.teams], prefix="teams")
    form = RetentionForm(sent, initial={"retention_days": stored.retention_days})
    if form.is_valid() and teams.is_valid():
        kept = [each.cleaned_data for each in teams if each.cleaned_data and each not in teams.deleted_forms]
        with refusal_shown_in(form):
            days = form.cleaned_data["retention_days"]
            options.change([Team.model_validate(team) for team in kept], days, actor=request.user)
            messages.success(request, gettext("Saved the support settings."))
            return redirect("support-settings")
    context = {"teams": teams, "form": form, "has_sms": "sms" in kinds.channels()}
    return render(request, "support/settings.html", context, status=422 if sent else 200)
