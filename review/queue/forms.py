"""The form on an action's card. A kind names its own subclass in `ActionKind.edit_form`."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.utils.module_loading import import_string

from core.models import User
from core.text import storable
from core.values import Explained, Phrase
from review.kinds.base import Fields
from review.models import CandidateAction


class ActionForm(forms.Form):
    """Declare a field for each of the kind's `editable`, under the same name. One that is not sent stays.

    A control with `data-previews` has the card drawn again when it changes, to show what follows from it.
    """

    use_required_attribute = False
    obstacle: Phrase | None = None
    offers_approval = True

    def __init__(self, action: CandidateAction, user: User, sent: Mapping[str, Any] | None = None) -> None:
        super().__init__(auto_id=f"action-{action.pk}-%s")
        self.action, self.user, self.proposed = action, user, action.current.text.fields
        for name in set(action.kind.editable) - self.proposed.keys():
            self.fields.pop(name, None)
        self.sent = {name: _typed(sent[name]) for name in self.fields if name in sent} if sent else {}
        self.initial = self.shown
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields to this action: their choices, say. `self.shown` has the values."""

    @cached_property
    def edits(self) -> Fields:
        """What was sent and differs from the proposal, not yet checked."""
        return {name: text or None for name, text in self.sent.items() if text != _typed(self.proposed[name])}

    @cached_property
    def shown(self) -> Fields:
        """The fields as approving would send them. Failing that, as typed, with the reason in `obstacle`."""
        try:
            return self.action.kind.amend(self.action, self.proposed, self.edits, self.user)
        except Explained as error:
            self.obstacle = error.reason
            return self.proposed | self.edits

    def checked_edits(self) -> Fields | None:
        """The edits to approve with, or None if the form now has errors to show."""
        self.data = {name: self.sent.get(name, self.initial.get(name)) for name in self.fields}
        self.is_bound = True
        if not self.is_valid():
            return None
        return {name: _stored(self.cleaned_data.get(name, value)) for name, value in self.edits.items()}


def form_for(action: CandidateAction, user: User, sent: Mapping[str, Any] | None = None) -> ActionForm:
    form_class: type[ActionForm] = import_string(action.kind.edit_form)
    return form_class(action, user, sent)


def _typed(value: object) -> str:
    """As a browser's control would send it back."""
    return "" if value is None else storable(str(value)).replace("\r\n", "\n").replace("\r", "\n").strip()


def _stored(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value
