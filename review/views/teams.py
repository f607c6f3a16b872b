"""The team filter of the lists. A manager's opens on their own team; `?team=` is everyone."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import accounts
from core.access import SignedInRequest
from review.access import of_team


class TeamFilter(forms.Form):
    team = forms.CharField(label=_("Team"), required=False, max_length=100, widget=forms.Select)

    def __init__(self, request: SignedInRequest, **options: Any) -> None:
        self.user = request.user
        self.own_team = self.user.team if self.user.is_manager else ""
        data: QueryDict = request.GET.copy()
        data.setdefault("team", self.own_team)
        super().__init__(data, **options)
        self.fields["team"] = self.fields.pop("team")
        if not self.user.is_reviewer:
            del self.fields["team"]

    def offer_teams(self) -> None:
        """Where nobody has a team, there is nothing to choose."""
        if "team" in self.fields:
            teams = dict.fromkeys(filter(None, [*accounts.teams(), self.data["team"]]))
            self.fields["team"].widget.choices = [("", gettext("All teams")), *((t, t) for t in teams)]
            # Left out of the URL, "All teams" would lead back to the manager's own.
            self.fields["team"].widget.attrs["data-keep-empty"] = bool(self.own_team)
            if not teams:
                self.fields["team"].widget = forms.HiddenInput()

    def of_team(self, column: str) -> Q:
        self.is_valid()
        team = self.cleaned_data.get("team")
        return of_team(team, column) if team else Q()
