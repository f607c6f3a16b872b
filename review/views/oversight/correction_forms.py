"""A manager's corrections. Each form makes its change to one action at a time.

A correction becomes an evaluation sample, so every reason on offer says whether the model was at fault.
"""

from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.models import User
from crm_sync import directory
from crm_sync.models import Owner, Task
from review import corrections
from review.decisions import LONGEST_NOTE
from review.models import CandidateAction, Decision
from review.oversight import tasks
from review.views.oversight.filters import DayField

Reason = Decision.Reason


class Correction(forms.Form):
    heading: ClassVar[StrOrPromise]
    button: ClassVar[StrOrPromise]
    done: ClassVar[StrOrPromise]
    model_was_wrong: ClassVar[list[Reason]] = [Reason.WRONG_DETAILS]
    model_was_right: ClassVar[list[Reason]] = [Reason.PLANS_CHANGED]

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, auto_id="correction-%s", **options)
        self.fields["reason"] = forms.ChoiceField(
            label=_("Reason"),
            choices=[
                (_("The model was wrong"), [(each.value, each.label) for each in self.model_was_wrong]),
                (_("The model was right"), [(each.value, each.label) for each in self.model_was_right]),
            ],
            error_messages={"required": _("Say whether the model was wrong or plans changed.")},
            widget=forms.RadioSelect,
        )
        self.fields["note"] = forms.CharField(
            label=_("Note (optional)"),
            required=False,
            max_length=LONGEST_NOTE,
            widget=forms.Textarea({"rows": 2}),
        )

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        raise NotImplementedError

    @property
    def why(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("reason", "note")}


def _sellers() -> list[tuple[str, str]]:
    return directory.owner_choices(Owner.objects.current())


class Edit(Correction):
    """The page sends back the values that it showed, so that only what was typed over is changed."""

    heading, button, done = _("Edit the task"), _("Save"), _("Saved. The CRM will follow.")

    title = forms.CharField(label=_("Title"), max_length=200, show_hidden_initial=True)
    assignee_id = forms.TypedChoiceField(
        label=_("Assigned to"), required=False, empty_value=None, show_hidden_initial=True
    )
    due_date = DayField(_("Due date"), show_hidden_initial=True)

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data, initial=task.fields().model_dump())
        sellers = {"": gettext("Nobody"), **dict(_sellers())}
        if task.assignee:  # They may have left the CRM since.
            sellers.setdefault(task.assignee.external_id, task.assignee.name)
        self.fields["assignee_id"].choices = sellers  # type: ignore[attr-defined]

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        edited = [name for name in self.changed_data if name in self.base_fields]
        changes = {name: self.cleaned_data[name] for name in edited}
        seen = {name: self._shown(name) for name in edited}
        tasks.change(action, changes, seen=seen, actor=actor, version=version, **self.why)

    def _shown(self, name: str) -> object:
        try:
            return self.fields[name].to_python(self.data.get(self[name].html_initial_name)) or None
        except ValidationError:
            return None


class Reassign(Correction):
    heading, button, done = _("Reassign"), _("Reassign"), _("Reassigned. The CRM will follow.")

    assignee_id = forms.ChoiceField(
        label=_("Assign to"), choices=lambda: [("", gettext("Choose a seller")), *_sellers()]
    )

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        changes = {"assignee_id": self.cleaned_data["assignee_id"]}
        tasks.change(action, changes, actor=actor, version=version, **self.why)


class Reschedule(Correction):
    heading, button, done = _("Change the due date"), _("Save"), _("Saved. The CRM will follow.")

    due_date = DayField(_("Due date"), help_text=_("Leave it empty for no date."))

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        changes = {"due_date": self.cleaned_data["due_date"]}
        tasks.change(action, changes, actor=actor, version=version, **self.why)


class Cancel(Correction):
    heading, button, done = (
        _("Cancel in the CRM"),
        _("Cancel in the CRM"),
        _("Cancelled. The CRM will follow."),
    )
    model_was_wrong = [Reason.NOT_AGREED, Reason.WRONG_DETAILS, Reason.DUPLICATE]
    model_was_right = [Reason.PLANS_CHANGED, Reason.ALREADY_DONE, Reason.TOO_OLD]

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        corrections.cancel_task(action, actor=actor, version=version, **self.why)


class Revert(Correction):
    heading, button = _("Revert the deal change"), _("Revert")
    done = _("The earlier value will be put back, unless someone has changed the field since.")
    model_was_wrong = [Reason.NOT_AGREED, Reason.WRONG_DETAILS]

    def apply(self, action: CandidateAction, *, actor: User, version: int) -> None:
        corrections.revert_deal_change(action, actor=actor, version=version, **self.why)
