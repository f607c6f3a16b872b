"""An action's fields in a person's words, for every kind of action."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from crm_sync.models import Deal, Owner, Ticket
from review.kinds.base import Fields
from review.kinds.deal import FIELD_LABELS
from review.kinds.follow_up import HANDLINGS

LABELS: dict[str, StrOrPromise] = {
    "title": _("Title"),
    "checklist": _("Checklist"),
    "owner": _("Promised by"),
    "assignee_id": _("Assigned to"),
    "due_date": _("Due date"),
    "reminder_date": _("Reminder"),
    "deal_id": _("Deal"),
    "field": _("Field"),
    "expected": _("Value before"),
    "value": _("New value"),
    "spoken": _("As spoken"),
    "handling": _("On approval"),
    "recipient": _("Recipient"),
    "address": _("Address"),
    "reply_to": _("Replies go to"),
    "subject": _("Subject"),
    "body": _("Message"),
    "message": _("Message"),
    "channel": _("Channel"),
    "ticket_id": _("Ticket"),
    "description": _("Description"),
    "priority": _("Priority"),
    "assigned_team": _("Team"),
    "customer_id": _("Customer"),
}
_CHOICES: dict[str, Mapping[str, StrOrPromise]] = {
    "priority": dict(Ticket.Priority.choices),
    "channel": {"email": _("E-mail"), "sms": _("SMS")},
}
_POSITIONS = {name: position for position, name in enumerate(LABELS)}
_DERIVED = {"contact_id", "company_id", "waiting_on_owner"}


@dataclass(frozen=True)
class Line:
    label: StrOrPromise
    value: str


@dataclass(frozen=True)
class Edit:
    label: StrOrPromise
    before: str
    after: str


class Wording:
    """Looks up, once, the names behind the ids in `all_fields`."""

    def __init__(self, all_fields: Iterable[Fields]) -> None:
        all_fields = list(all_fields)
        self._names: dict[str, dict[str, str]] = {}
        for name, model in (("assignee_id", Owner), ("deal_id", Deal)):
            records = model.objects.filter(external_id__in={each.get(name) for each in all_fields} - {None})
            self._names[name] = dict(records.values_list("external_id", "name"))

    def lines(self, fields: Fields) -> list[Line]:
        return [
            Line(_label(name), self._value(name, fields))
            for name in _in_order(fields)
            if name not in _DERIVED and (fields[name] is not None or name in {"due_date", "expected"})
        ]

    def edits(self, changes: Mapping[str, tuple[Any, Any]], fields: Fields) -> list[Edit]:
        before, after = (fields | side for side in sides_of(changes))
        return [
            Edit(_label(name), self._value(name, before), self._value(name, after))
            for name in _in_order(changes)
        ]

    def _value(self, name: str, fields: Fields) -> str:
        value = fields[name]
        if name in {"value", "expected"}:
            return deal_value(fields.get("field"), value)
        if name == "field":
            return str(FIELD_LABELS.get(value, value))
        if name in _CHOICES:
            return str(_CHOICES[name].get(value, value))
        if name == "handling":
            return str(HANDLINGS[value])
        if name in self._names and value:
            return self._names[name].get(value, str(value))
        return _day(value) if name.endswith("_date") else _text(value)


def sides_of(changes: Mapping[str, tuple[Any, Any]]) -> list[Fields]:
    """The edited fields before, and after."""
    return [{name: pair[side] for name, pair in changes.items()} for side in (0, 1)]


def deal_value(field: str | None, value: str | None) -> str:
    if field == "amount" and value:
        with suppress(InvalidOperation):
            return f"{Decimal(value):,}"
    return _day(value) if field == "close_date" else _text(value)


def _day(value: object) -> str:
    with suppress(ValueError):
        return date_format(date.fromisoformat(str(value)), gettext("j M Y"))
    return _text(value)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return "—" if value in (None, "") else str(value)


def _label(name: str) -> StrOrPromise:
    return LABELS.get(name) or gettext(capfirst(name.replace("_", " ")))


def _in_order(names: Iterable[str]) -> list[str]:
    """PostgreSQL does not keep the order of a JSON object's keys."""
    return sorted(names, key=lambda name: (_POSITIONS.get(name, len(LABELS)), name))
