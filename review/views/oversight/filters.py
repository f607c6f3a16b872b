"""The filters of the lists. They live in the URL."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.access import SignedInRequest
from core.errors import Invalid
from core.forms import DateInput
from core.values import phrase
from crm_sync import directory
from crm_sync.models import Deal, Owner, Task
from review.access import deals_for
from review.oversight.tasks import NOBODY, TaskFilter
from review.views.teams import TeamFilter

DEALS_OFFERED = 100
ROWS_SEARCHED_FOR_DEALS = 2000


class DayField(forms.DateField):
    widget = DateInput
    default_validators = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 12, 31))]

    def __init__(self, label: StrOrPromise, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)


class Filters(forms.Form):
    def __init__(self, data: QueryDict) -> None:
        super().__init__(data, auto_id="filter-%s")

    @property
    def is_set(self) -> bool:
        return not self.is_valid() or any(self.cleaned_data.values())

    def check(self) -> None:
        """For a download, which has no place to show an error beside its field."""
        for name, problems in self.errors.items():
            label = self.fields[name].label
            raise Invalid(phrase("Mend this field: %(name)s. %(problem)s", name=label, problem=problems[0]))


class _DealFilters(TeamFilter, Filters):
    q = forms.CharField(
        label=_("Search"), required=False, max_length=200, widget=forms.TextInput({"type": "search"})
    )
    seller = forms.CharField(label=_("Seller"), required=False, max_length=255, widget=forms.Select)
    deal = forms.CharField(label=_("Deal"), required=False, max_length=255, widget=forms.Select)
    automatic = forms.BooleanField(label=_("Approved automatically"), required=False)
    stuck = forms.BooleanField(label=_("Write needs attention"), required=False)

    @property
    def is_set(self) -> bool:
        """The manager's own team is where the page opens, and where clearing the filters leads."""
        if not self.is_valid():
            return True
        chosen = dict(self.cleaned_data)
        return chosen.pop("team", "") != self.own_team or any(chosen.values())

    def offer(self, rows: QuerySet[Any]) -> None:
        """Fill the lists. They hold the deals of the newest `rows`; the search box finds the others."""
        self.offer_teams()
        self.is_valid()
        chosen = {name: self.cleaned_data.get(name, "") for name in ("seller", "deal")}
        newest = rows.order_by("-pk").values_list("deal", flat=True)[:ROWS_SEARCHED_FOR_DEALS]
        deals = Deal.objects.filter(pk__in=list(dict.fromkeys(newest))[:DEALS_OFFERED])
        deals |= deals_for(self.user).filter(external_id=chosen["deal"])
        sellers = Owner.objects.current() | Owner.objects.filter(external_id=chosen["seller"])
        self._fill("seller", directory.owner_choices(sellers))
        self._fill("deal", deals.order_by("name").values_list("external_id", "name"))

    def _fill(self, name: str, named: Iterable[tuple[str, str]]) -> None:
        self.fields[name].widget.choices = [("", gettext("Any")), *named]


class DealChangeFilters(_DealFilters):
    def __init__(self, request: SignedInRequest) -> None:
        super().__init__(request)
        self.fields["q"].widget.attrs["placeholder"] = gettext("Deal's name")
        self.fields["seller"].label = gettext("Deal's owner")


class TaskFilters(_DealFilters):
    state = forms.ChoiceField(label=_("State"), required=False, choices=[("", _("Any")), *Task.State.choices])
    due_from = DayField(_("Due from"))
    due_to = DayField(_("Due until"))
    order = forms.ChoiceField(
        label=_("Order"), required=False, choices=[("", _("Newest first")), ("due", _("Due soonest"))]
    )
    overdue = forms.BooleanField(label=_("Overdue"), required=False)

    def narrow(self, tasks: QuerySet[Task], **instead: Any) -> QuerySet[Task]:
        if not self.is_valid():
            return tasks.none()
        wanted = {name: self.cleaned_data[name] for name in TaskFilter.model_fields}
        return TaskFilter(**wanted | instead).narrow(tasks)

    def offer(self, rows: QuerySet[Any]) -> None:
        super().offer(rows)
        self.fields["q"].widget.attrs["placeholder"] = gettext("Title or deal")
        self.fields["seller"].widget.choices.append((NOBODY, gettext("Nobody")))
        self.fields["deal"].widget.choices.append((NOBODY, gettext("No deal")))
