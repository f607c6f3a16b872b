from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from extraction.options import LONGEST_RETENTION_DAYS
from support import addresses
from support.agent.workflow import WORKFLOWS
from support.knowledge.articles import Draft
from support.models import Article, Customer
from support.models.knowledge import LONGEST_ARTICLE
from support.workflows.support import SUPPORT

MOST_TEAMS = 30


class _WithAddresses(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), required=False, max_length=200)
    phone = forms.CharField(label=_("Phone number"), required=False, max_length=40)

    def clean_phone(self) -> str:
        try:
            return self.cleaned_data["phone"] and addresses.phone(self.cleaned_data["phone"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class StartForm(_WithAddresses):
    workflow = forms.ChoiceField(
        label=_("Workflow"),
        choices=lambda: [(each.name, each.label) for each in WORKFLOWS.values()],
        initial=SUPPORT.name,
    )
    message = forms.CharField(
        label=_("The customer's message"), widget=forms.Textarea({"rows": 4, "autofocus": True})
    )
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), required=False, max_length=200)
    id = forms.CharField(label=_("Customer id"), required=False, max_length=200)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if len(WORKFLOWS) == 1:
            self.fields["workflow"].widget = forms.HiddenInput()

    def customer(self) -> Customer:
        return Customer.model_validate(self.cleaned_data)


class ArticleForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    category = forms.ChoiceField(label=_("Category"), choices=Article.Category.choices)
    body = forms.CharField(
        label=_("Text"),
        max_length=LONGEST_ARTICLE,
        widget=forms.Textarea({"rows": 18}),
        help_text=_("Markdown. Any customer may be shown it. Use the words that they would search with."),
    )
    version = forms.IntegerField(widget=forms.HiddenInput, initial=0, min_value=0, max_value=2**31 - 1)

    def draft(self) -> Draft:
        return Draft.model_validate(
            self.cleaned_data | {"body": self.cleaned_data["body"].replace("\r\n", "\n")}
        )


class TeamForm(_WithAddresses):
    name = forms.CharField(label=_("Name"), max_length=50)
    handles = forms.CharField(label=_("What it handles"), required=False, max_length=200)

    field_order = ["name", "handles"]


TeamFormSet = forms.formset_factory(
    TeamForm, can_delete=True, can_delete_extra=False, max_num=MOST_TEAMS, validate_max=True
)


class RetentionForm(forms.Form):
    retention_days = forms.IntegerField(
        label=_("Erase a conversation after this many quiet days"),
        required=False,
        min_value=1,
        max_value=LONGEST_RETENTION_DAYS,
        help_text=_("Empty keeps them. Erasing cannot be undone."),
    )
