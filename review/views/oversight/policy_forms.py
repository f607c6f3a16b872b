from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crm_sync import directory
from review.kinds.base import ActionKind
from review.kinds.deal import FIELD_LABELS, UpdateOpportunity
from review.kinds.modes import MODES, Mode
from review.models import Policy, ReviewOptions

SHARES = ("spot_check", "target_error")
"""Stored from 0 to 1, and typed in per cent."""


def per_cent(share: float) -> Decimal:
    return Decimal(f"{share * 100:g}")


class PolicyForm(forms.Form):
    """One type's policy, with only the fields that bear on that type."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    mode = forms.ChoiceField(label=_("Mode"), widget=forms.RadioSelect)
    threshold = forms.FloatField(
        label=_("Threshold"),
        min_value=0,
        max_value=1,
        help_text=_("The lowest confidence, from 0 to 1, that is approved automatically."),
    )
    spot_check = forms.DecimalField(
        label=_("Spot checks (%)"),
        min_value=0,
        max_value=100,
        widget=forms.NumberInput({"step": "any"}),
        help_text=_("This share still goes to a person, unmarked."),
    )
    target_error = forms.DecimalField(
        label=_("Error target (%)"),
        min_value=Decimal("0.1"),
        max_value=50,
        widget=forms.NumberInput({"step": "any"}),
        help_text=_("The highest share of wrong approvals that you accept."),
    )
    largest_change = forms.IntegerField(
        label=_("Largest automatic change of amount (%)"),
        required=False,
        min_value=0,
        max_value=100_000,
        help_text=_("A larger one goes to a person. Empty means no limit."),
    )
    deal_fields = forms.MultipleChoiceField(
        label=_("Fields that may be changed"), required=False, widget=forms.CheckboxSelectMultiple
    )
    sellers_decide = forms.BooleanField(
        label=_("The call's seller may decide it"),
        required=False,
        help_text=_("It waits a day for them before it joins the reviewers' queue."),
    )
    accepted = forms.BooleanField(label=_("I understand, and want this sent unread"), required=False)

    def __init__(self, data: Any, kind: ActionKind[Any], policy: Policy) -> None:
        self.kind, self.policy = kind, policy
        self.offered = [name for name in FIELD_LABELS if directory.supports("deal_update", name)]
        initial = {
            "version": policy.version,
            "mode": policy.mode,
            "threshold": policy.threshold,
            **{name: per_cent(getattr(policy, name)) for name in SHARES},
            "sellers_decide": policy.is_for_sellers,
            "largest_change": policy.largest_change,
            "deal_fields": [name for name in self.offered if policy.fields is None or name in policy.fields],
        }
        super().__init__(data, initial=initial, prefix=kind.name)
        fields: dict[str, Any] = self.fields
        fields["mode"].choices = [(name, mode.label) for name, mode in self.modes]
        fields["deal_fields"].choices = [(name, FIELD_LABELS[name]) for name in self.offered]
        if not kind.from_pipeline:
            del fields["threshold"], fields["spot_check"], fields["target_error"]
        if kind.sellers_decide is None:
            del fields["sellers_decide"]
        if kind.name != UpdateOpportunity.name:
            del fields["deal_fields"], fields["largest_change"]
        if not kind.automation_warning or policy.mode == "auto":
            del fields["accepted"]

    @property
    def modes(self) -> list[tuple[str, Mode]]:
        return [(name, MODES[name]) for name in self.kind.modes]

    def clean_accepted(self) -> bool:
        if self.cleaned_data.get("mode") == "auto" and not self.cleaned_data["accepted"]:
            raise forms.ValidationError(gettext("Accept the warning, or keep this type in review."))
        return bool(self.cleaned_data["accepted"])

    def changes(self) -> dict[str, Any]:
        changes = {name: value for name, value in self.cleaned_data.items() if name != "accepted"}
        changes |= {name: float(changes[name] / 100) for name in SHARES if name in changes}
        if (chosen := changes.pop("deal_fields", None)) is not None:
            changes["fields"] = None if set(chosen) == set(self.offered) else chosen
        return changes


class OptionsForm(forms.ModelForm[ReviewOptions]):
    class Meta:
        model = ReviewOptions
        fields = ["stale_days"]
        help_texts = {"stale_days": _("The actions of an older call say so, and wait for a person.")}
