"""Choosing a CRM record by searching for it, as a directory is too large for a <select>.

Put a `RecordField` in a form and call its widget's `offer_to`. Its page needs picker.css and picker.js.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from core.access import SignedInRequest, role_required
from core.models import Role, User
from core.text import storable
from crm_sync.models import Company, Contact, Deal
from review.access import companies_for, contacts_for, deals_for, may_see

Record = Deal | Contact | Company

KINDS = ("deal", "contact", "company")
SHOWN_OF_A_KIND = 6
SHOWN_UNASKED = 3

_VALUE = re.compile(r"(deal|contact|company):([0-9]{1,18})")


@dataclass(frozen=True)
class Option:
    value: str
    name: str
    detail: str


class RecordPicker(forms.Widget):
    template_name = "review/calls/picker.html"
    use_fieldset = True
    kinds: Sequence[str] = KINDS
    suggestions: Sequence[Record] = ()
    reasons: Mapping[Record, str] | None = None
    blank_label: StrOrPromise = ""
    user: User

    def offer_to(self, user: User, suggestions: Sequence[Record] = ()) -> None:
        """It shows and accepts only what this person may see."""
        self.user, self.suggestions = user, [each for each in suggestions if may_see(user, each)]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return {
            "name": name,
            "kinds": ",".join(self.kinds),
            "blank_label": self.blank_label,
            "is_blank": value == "",
            **_choices(record_of(value, self.user), self.suggestions, self.reasons),
        }


class RecordField(forms.Field):
    """Cleans to a record, or to None for the choice that is called `blank_label`."""

    widget = RecordPicker

    def __init__(self, *, blank_label: StrOrPromise, kinds: Sequence[str] = KINDS, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.widget.kinds, self.widget.blank_label = kinds, blank_label

    def to_python(self, value: Any) -> Record | None:
        record = record_of(value, self.widget.user)
        if value and (record is None or record._meta.model_name not in self.widget.kinds):
            raise ValidationError(gettext("The CRM no longer has that record. Choose another."))
        return record


@role_required(Role.SELLER)
def search(request: SignedInRequest) -> HttpResponse:
    name, wanted = request.GET.get("name", ""), request.GET.get("kinds", "").split(",")
    words = storable(request.GET.get("find", ""))[:200].split()[:8]
    if words:
        found = [
            record for kind in KINDS if kind in wanted for record in _matching(kind, words, request.user)
        ]
    else:
        found = newest_deals(request.user)
    context = {"name": name, "found_nothing": words and not found}
    context |= _choices(record_of(request.GET.get(name), request.user), found)
    return render(request, "review/calls/picker.html#options", context)


def value_of(record: Record | None) -> str:
    return f"{record._meta.model_name}:{record.pk}" if record else ""


def record_of(value: object, user: User) -> Record | None:
    named = _VALUE.fullmatch(str(value))
    return _records(named[1], user).filter(pk=named[2]).first() if named else None


def newest_deals(user: User) -> list[Record]:
    """Something to choose from before anything is typed."""
    return list(_records("deal", user).exclude(stage__closes=True).order_by("-pk")[:SHOWN_UNASKED])


def _records(kind: str, user: User) -> QuerySet[Any]:
    if kind == "deal":
        return (deals_for(user) & Deal.objects.current()).prefetch_related("stage", "company")
    if kind == "contact":
        return contacts_for(user) & Contact.objects.current()
    return companies_for(user) & Company.objects.current()


def _matching(kind: str, words: list[str], user: User) -> list[Record]:
    """The exact name or id first, so that a short name is not crowded out; then the newest."""
    records, whole = _records(kind, user), " ".join(words)
    exact = records.filter(Q(name__iexact=whole) | Q(external_id=whole))
    for word in words:
        matches = Q(name__icontains=word)
        if kind == "deal":
            matches |= Q(company__in=Company.objects.filter(name__icontains=word))
        elif kind == "contact":
            matches |= Q(email__contains=word.lower())
        records = records.filter(matches)
    found = [*exact.order_by("-pk")[:SHOWN_OF_A_KIND], *records.order_by("-pk")[:SHOWN_OF_A_KIND]]
    return list(dict.fromkeys(found))[:SHOWN_OF_A_KIND]


def _choices(
    chosen: Record | None, others: Iterable[Record], reasons: Mapping[Record, str] | None = None
) -> dict[str, Any]:
    """What is chosen stays in the list, or a new search would drop it from the form."""
    records: dict[Record, None] = dict.fromkeys(filter(None, [chosen, *others]))
    options = [_option(record, (reasons or {}).get(record, "")) for record in records]
    return {"chosen": value_of(chosen), "options": options}


def _option(record: Record, reason: str) -> Option:
    details: list[object]
    if isinstance(record, Deal):
        details = [gettext("Deal"), record.company, record.stage]
    elif isinstance(record, Contact):
        details = [gettext("Contact"), record.email]
    else:
        details = [gettext("Company")]
    return Option(value_of(record), record.name, " · ".join(str(each) for each in [*details, reason] if each))
