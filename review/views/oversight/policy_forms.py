from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crm_sync import directory
from review.kinds.base import ActionKind
from review.kinds.deal import FIELD_LABELS, UpdateOpportunity
from review.models import Policy, ReviewOptions

MODES = {"off": _("Off"), "review": _("Review"), "auto": _("Automatic")}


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
    accepted = forms.BooleanField(label=_("I understand, and want this sent unread"), required=False)

    def __init__(self, data: Any, kind: ActionKind[Any], policy: Policy) -> None:
        self.kind, self.policy = kind, policy
        self.offered = [name for name in FIELD_LABELS if directory.supports("deal_update", name)]
        initial = {
            "version": policy.version,
            "mode": policy.mode,
            "threshold": policy.threshold,
            "spot_check": f"{(Decimal(str(policy.spot_check)) * 100).normalize():f}",
            "largest_change": policy.largest_change,
            "deal_fields": [name for name in self.offered if policy.fields is None or name in policy.fields],
        }
        super().__init__(data, initial=initial, prefix=kind.name)
        fields: dict[str, Any] = self.fields
        fields["mode"].choices = [(mode, MODES[mode]) for mode in kind.modes]
        fields["deal_fields"].choices = [(name, FIELD_LABELS[name]) for name in self.offered]
        if not kind.from_pipeline:
            del fields["threshold"], fields["spot_check"]
        if kind.name != UpdateOpportunity.name:
            del fields["deal_fields"], fields["largest_change"]
        if not kind.automation_warning or policy.mode == "auto":
            del fields["accepted"]

    def clean_accepted(self) -> bool:
        if self.cleaned_data.get("mode") == "auto" and not self.cleaned_data["accepted"]:
            raise forms.ValidationError(gettext("Accept the warning, or keep this type in review."))
        return True

    def changes(self) -> dict[str, Any]:
        changes = {name: value for name, value in self.cleaned_data.items() if name != "accepted"}
        if "spot_check" in changes:
            changes["spot_check"] = float(changes["spot_check"] / 100)
        if (chosen := changes.pop("deal_fields", None)) is not None:
            changes["fields"] = None if set(chosen) == set(self.offered) else chosen
        return changes


class OptionsForm(forms.ModelForm[ReviewOptions]):
    class Meta:
        model = ReviewOptions
        fields = ["stale_days"]
        help_texts = {"stale_days": _("The actions of an older call say so, and wait for a person.")}
