from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.forms import DateInput
from evaluation import past, sets
from evaluation.models import FrozenSet
from evaluation.trials import Candidate
from extraction.models import ExtractionOptions
from extraction.prompts import prompt_names

PAST_CALLS = " past"  # No set's name starts with a space.


class TrialForm(forms.Form):
    calls = forms.ChoiceField(label=_("Calls"))
    model = forms.RegexField(r"^\S+$", label=_("Model"), max_length=200, strip=True)
    prompt = forms.ChoiceField(label=_("Prompt"), choices=lambda: [(name, name) for name in prompt_names()])
    guidance = forms.CharField(
        label=_("The team's guidance"), max_length=4000, required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any) -> None:
        in_use = ExtractionOptions.load().pipeline()
        super().__init__(
            data, initial={name: getattr(in_use, name) for name in ("model", "prompt", "guidance")}
        )
        self.fields["calls"].choices = self.choices_of_calls()  # type: ignore[attr-defined]

    def choices_of_calls(self) -> list[tuple[str, str]]:
        names = dict.fromkeys([*sets.living().order_by("-pk").values_list("name", flat=True), sets.STARTER])
        return [(name, name) for name in names]

    def candidate(self) -> Candidate:
        return Candidate(*(self.cleaned_data[name] for name in ("model", "prompt", "guidance")))

    def frozen_set(self) -> FrozenSet:
        return sets.find(self.cleaned_data["calls"])


class ReplayForm(TrialForm):
    since = forms.DateField(
        label=_("From"), widget=DateInput, initial=lambda: timezone.localdate() - timedelta(7)
    )
    until = forms.DateField(label=_("To"), widget=DateInput, initial=timezone.localdate)

    def choices_of_calls(self) -> list[tuple[str, str]]:
        return [(PAST_CALLS, gettext("Past calls")), *super().choices_of_calls()]

    def frozen_set(self) -> FrozenSet:
        if self.cleaned_data["calls"] == PAST_CALLS:
            return past.freeze_range(self.cleaned_data["since"], self.cleaned_data["until"])
        return super().frozen_set()
