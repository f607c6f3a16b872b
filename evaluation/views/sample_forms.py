from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter, ValidationError

from core.forms import DateInput
from evaluation.measures.examples import Example, Item, Tags
from evaluation.models import Sample
from extraction.contract import ACTION_TYPES, MAX_ACTIONS
from review.kinds.base import ACTION_KINDS
from review.kinds.deal import FIELD_LABELS

_TAGS = TypeAdapter[list[str]](Tags)


def _types(names: Sequence[str]) -> list[tuple[str, Any]]:
    return [(name, ACTION_KINDS[name].label) for name in names]


class FilterForm(forms.Form):
    outcome = forms.ChoiceField(
        label=_("Outcome"), choices=[("", _("Any outcome")), *Sample.Outcome.choices], required=False
    )
    type = forms.ChoiceField(
        label=_("Type"), choices=[("", _("Any type")), *_types(ACTION_TYPES)], required=False
    )
    tag = forms.CharField(label=_("Tag"), max_length=50, required=False)

    def samples(self) -> QuerySet[Sample]:
        if not self.is_valid():
            return Sample.objects.none()
        given = self.cleaned_data
        tag = "-".join(given["tag"].lower().split())
        wanted = {"outcome": given["outcome"], "action_type": given["type"], "tags__name": tag}
        return Sample.objects.filter(**{name: value for name, value in wanted.items() if value})


class FreezeForm(forms.Form):
    name = forms.SlugField(label=_("Name of the set"), max_length=50, allow_unicode=True)


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("A JSON Lines file"), widget=forms.FileInput({"accept": ".jsonl,.json,.txt"})
    )


class TagsForm(forms.Form):
    tags = forms.CharField(
        label=_("Tags"), help_text=_("Separated by commas"), max_length=500, required=False
    )

    def clean_tags(self) -> list[str]:
        typed = self.cleaned_data["tags"].translate(str.maketrans("，、;", ",,,")).split(",")
        try:
            return _TAGS.validate_python([tag for tag in typed if tag.strip()])
        except ValidationError:
            raise forms.ValidationError(_("Use up to 50 tags, of up to 50 characters each.")) from None


class AnswerForm(forms.Form):
    action_type = forms.ChoiceField(label=_("Type"), choices=[("", "—"), *_types(ACTION_TYPES[:-1])])
    title = forms.CharField(label=_("Title"), max_length=200, required=False)
    owner = forms.ChoiceField(label=_("Owner"), required=False)
    due_date = forms.DateField(label=_("Due"), widget=DateInput, required=False)
    recipient = forms.ChoiceField(label=_("Recipient"), required=False)
    field = forms.ChoiceField(label=_("Field"), choices=[("", "—"), *FIELD_LABELS.items()], required=False)
    value = forms.CharField(label=_("Value"), max_length=255, required=False)
    evidence = forms.CharField(
        label=_("Words from the call, a quote on each line"),
        max_length=8000,
        widget=forms.Textarea({"rows": 2}),
    )

    FIELDS_OF = {
        "create_task": ("title", "owner", "due_date"),
        "update_opportunity": ("field", "value"),
        "send_follow_up": ("title", "recipient"),
    }

    def __init__(self, *args: Any, people: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("", "—"), *((name, name) for name in people)]
        self.fields["owner"].choices = self.fields["recipient"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        needed = {"create_task": ["title"], "update_opportunity": ["field", "value"]}
        for name in needed.get(self.cleaned_data.get("action_type", ""), []):
            if name not in self.errors and not self.cleaned_data[name]:
                self.add_error(name, self.fields[name].error_messages["required"])

    def item(self) -> Item:
        given = self.cleaned_data
        details = {name: given[name] for name in self.FIELDS_OF[given["action_type"]] if given[name]}
        quotes = [line.strip() for line in given["evidence"].splitlines() if line.strip()]
        return Item(action_type=given["action_type"], evidence=quotes[:MAX_ACTIONS], **details)


class MootForm(forms.Form):
    is_moot = forms.BooleanField(
        label=_("Leave it out of every score: plans changed, or it was already done"), required=False
    )


def answer_forms(example: Example, data: Any) -> "forms.BaseFormSet[AnswerForm]":
    named = [name for item in example.expected for name in (item.owner, item.recipient)]
    speaking = [turn.speaker for turn in example.call.turns]
    people = dict.fromkeys(
        filter(None, [*(each.name for each in example.call.participants), *speaking, *named])
    )
    initial = [
        item.model_dump(exclude={"spans"})
        | {"evidence": "\n".join(" ".join(q.split()) for q in item.evidence)}
        for item in example.expected
    ]
    formset = forms.formset_factory(
        AnswerForm, can_delete=True, can_delete_extra=False, max_num=MAX_ACTIONS, validate_max=True
    )
    return formset(data, initial=initial, form_kwargs={"people": list(people)})
