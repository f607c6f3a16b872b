"""The built-in CRM's forms."""

from decimal import Decimal
from typing import Any, cast

from django import forms
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.forms import DateInput
from crm_sync.models import Deal, Owner, Pipeline, Stage, Task, Ticket

DEALS_OFFERED = 500
FIELD_LABELS = {
    "stage": _("Stage"),
    "amount": _("Amount"),
    "close_date": _("Close date"),
    "next_step": _("Next step"),
}


class Text(forms.CharField):
    """Several lines. A browser sends CRLF, which must not count as an edit."""

    def __init__(self, label: Any, max_length: int, rows: int) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, max_length=max_length, required=False, widget=widget)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class RecordForm(forms.Form):
    """The page sends back the values that it showed, so a save keeps what changed meanwhile."""

    def __init__(self, data: Any, record: Any) -> None:
        initial = {name: getattr(record, name, None) for name in self.base_fields}
        if "company" in initial:
            initial["company"] = record.company.name if record.company else ""
        super().__init__(data, initial=initial)
        self.record = record
        for field in self.fields.values():
            field.show_hidden_initial = record.pk is not None
        self.fill_choices()

    def fill_choices(self) -> None:
        pass

    def offer(self, name: str, rows: models.QuerySet[Any]) -> None:
        cast("forms.ModelChoiceField[Any]", self.fields[name]).queryset = rows

    def values(self) -> dict[str, Any]:
        names = self.changed_data if self.record.pk else self.cleaned_data
        return {name: self.cleaned_data[name] for name in names}


def _owners() -> models.QuerySet[Owner]:
    return Owner.objects.current().order_by("name")


class NamedForm(RecordForm):
    name = forms.CharField(label=_("Name"), max_length=255)


class OwnerForm(RecordForm):
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), max_length=255)
    email = forms.EmailField(label=_("E-mail address"), max_length=254, required=False)


class ContactForm(OwnerForm):
    company = forms.CharField(label=_("Company"), max_length=255, required=False)


class StageForm(NamedForm):
    pipeline = forms.ModelChoiceField(
        Pipeline.objects.none(), label=pgettext_lazy("of deals", "Pipeline"), empty_label=None
    )
    position = forms.IntegerField(label=_("Position"), min_value=0, max_value=999)
    closes = forms.BooleanField(label=_("A deal in this stage is won or lost"), required=False)

    def fill_choices(self) -> None:
        pipelines = Pipeline.objects.current().order_by("pk")
        self.offer("pipeline", pipelines.filter(pk=self.record.pipeline_id) if self.record.pk else pipelines)

    def clean(self) -> None:
        name, pipeline = self.cleaned_data.get("name", ""), self.cleaned_data.get("pipeline")
        if pipeline and pipeline.stages.filter(name__iexact=name).exclude(pk=self.record.pk).exists():
            self.add_error("name", _("This pipeline already has a stage of that name."))


class DealForm(NamedForm):
    company = forms.CharField(label=_("Company"), max_length=255, required=False)
    stage = forms.ModelChoiceField(Stage.objects.none(), label=_("Stage"), empty_label=None)
    owner = forms.ModelChoiceField(Owner.objects.none(), label=_("Owner"), required=False)
    amount = forms.DecimalField(
        label=_("Amount"), min_value=Decimal(0), max_digits=17, decimal_places=2, required=False
    )
    currency = forms.CharField(
        label=_("Currency"),
        required=False,
        validators=[RegexValidator(r"^[A-Za-z]{3}\Z", _("Use three letters, such as USD or CNY."))],
    )
    close_date = forms.DateField(label=_("Close date"), required=False, widget=DateInput())
    next_step = Text(_("Next step"), max_length=2000, rows=2)

    def fill_choices(self) -> None:
        stages = Stage.objects.current().select_related("pipeline").order_by("pipeline", "position")
        if self.record.stage:
            stages = stages.filter(pipeline=self.record.stage.pipeline_id)
        self.offer("stage", stages)
        self.offer("owner", _owners())
        groups: dict[Pipeline, list[tuple[int, str]]] = {}
        for stage in stages:
            groups.setdefault(stage.pipeline, []).append((stage.pk, stage.name))
        self.fields["stage"].widget.choices = [(str(pipeline), group) for pipeline, group in groups.items()]

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()


class TaskForm(RecordForm):
    title = forms.CharField(label=_("Title"), max_length=255)
    assignee = forms.ModelChoiceField(Owner.objects.none(), label=_("Owner"), required=False)
    due_date = forms.DateField(label=_("Due date"), required=False, widget=DateInput())
    deal = forms.ModelChoiceField(Deal.objects.none(), label=_("Deal"), required=False)
    state = forms.ChoiceField(label=_("State"), choices=Task.State.choices)

    def fill_choices(self) -> None:
        self.offer("assignee", _owners())
        deals = Deal.objects.current()
        recent = deals.exclude(stage__closes=True).order_by("-pk").values("pk")[:DEALS_OFFERED]
        self.offer("deal", deals.filter(Q(pk__in=recent) | Q(pk=self.record.deal_id)).order_by("name"))
        if self.record.key:  # A generated task stays with the deal that its call was about.
            del self.fields["deal"]


class TicketForm(RecordForm):
    title = forms.CharField(label=_("Title"), max_length=255)
    priority = forms.ChoiceField(label=_("Priority"), choices=Ticket.Priority.choices)
    state = forms.ChoiceField(label=_("State"), choices=Ticket.State.choices)
    team = forms.CharField(label=_("Team"), max_length=255, required=False)
    customer_id = forms.CharField(label=_("Customer"), max_length=255, required=False)
    description = Text(_("Description"), max_length=32_000, rows=6)


class LinkForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), max_length=255, required=False)
    email = forms.EmailField(label=_("E-mail address"), max_length=254, required=False)

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Enter a name or an address."))
