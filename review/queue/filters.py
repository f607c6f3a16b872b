"""Narrowing the queue. Every filter is a parameter of the URL."""

import unicodedata
from datetime import timedelta
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from opencc import OpenCC

from core.models import User
from review.kinds.base import ACTION_KINDS
from review.queue import listing
from review.queue.findings import FINDING_LABELS
from review.queue.listing import Actions
from review.views.calls.picker import RecordField

MOST_SELLERS_OFFERED = 1000

_ANY = ("", _("Any"))
_FINDINGS = [_ANY, ("none", _("No finding")), ("some", _("Has a finding")), *FINDING_LABELS.items()]
_AGES = [
    _ANY,
    ("new", _("Less than a day old")),
    ("1", _("More than a day old")),
    ("3", _("More than 3 days old")),
    ("7", _("More than a week old")),
    ("30", _("More than 30 days old")),
]
_DECIDERS = [("", _("A reviewer")), ("seller", _("Its seller"))]


def _types() -> list[tuple[str, Any]]:
    return [_ANY, *((name, kind.label) for name, kind in ACTION_KINDS.items())]


class Filters(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200, widget=forms.HiddenInput)
    call = forms.IntegerField(
        label=_("Call"), required=False, min_value=1, max_value=10**18, widget=forms.HiddenInput
    )
    start = forms.IntegerField(
        label=_("Later items"), required=False, min_value=1, max_value=10**18, widget=forms.HiddenInput
    )
    type = forms.ChoiceField(label=_("Type"), required=False, choices=_types)
    finding = forms.ChoiceField(label=_("Finding"), required=False, choices=_FINDINGS)
    seller = forms.CharField(label=_("Seller"), required=False, max_length=255, widget=forms.Select)
    age = forms.ChoiceField(label=_("Age of the call"), required=False, choices=_AGES)
    waits_for = forms.ChoiceField(label=_("Waits for"), required=False, choices=_DECIDERS)
    deal = RecordField(label=_("Deal"), blank_label=_("Any deal"), kinds=["deal"])
    backlog = forms.BooleanField(label=_("Include the backlog"), required=False)

    next_stretch = ""
    """The query that goes on searching, if `apply` stopped short of the queue's end."""

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.fields["deal"].widget.offer_to(user)
        if not user.is_reviewer:
            del self.fields["waits_for"]

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The filters in force. One that makes no sense is left out, and the page says so."""
        if not self.data:
            return {}
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    @cached_property
    def query(self) -> str:
        return self._query_without("")

    @property
    def with_backlog(self) -> bool:
        """Whoever asks for one call wants its actions, however it came."""
        return bool(self.chosen.keys() & {"backlog", "call"})

    @property
    def with_sellers(self) -> bool | None:
        """Likewise, whoever they wait for."""
        if "waits_for" in self.chosen:
            return True
        return None if "call" in self.chosen else False

    def chips(self) -> list[tuple[str, str]]:
        """Each filter's name, and the query that drops it."""
        return [(self._name_of(name), self._query_without(name)) for name in self.chosen]

    def offer_sellers_of(self, actions: Actions) -> None:
        names = actions.exclude(seller="").order_by("seller").values_list("seller", flat=True).distinct()
        offered = dict.fromkeys(filter(None, [*names[:MOST_SELLERS_OFFERED], self.chosen.get("seller")]))
        self.fields["seller"].widget.choices = [_ANY, *((name, name) for name in offered)]

    def apply(self, actions: Actions) -> Actions:
        """No index serves words, findings or age, so those look through one stretch of the queue."""
        chosen, columns = self.chosen, {"type": "action_type", "call": "transcript"}
        for name in chosen.keys() & {"type", "call", "seller", "deal"}:
            actions = actions.filter(**{columns.get(name, name): chosen[name]})
        if start := chosen.get("start"):
            actions = actions.filter(pk__gte=start)
        if chosen.keys() & {"q", "finding", "age"} and (end := listing.end_of_stretch(actions)):
            actions, self.next_stretch = actions.filter(pk__lt=end), self._query_without("start", start=end)
        if finding := chosen.get("finding"):
            clean = Q(finding_codes__in=["", "  "])
            wanted = {"none": clean, "some": ~clean}.get(finding, Q(finding_codes__contains=f" {finding} "))
            actions = actions.filter(wanted)
        if age := chosen.get("age"):
            actions = actions.alias(since=Coalesce("transcript__started_at", "created_at"))
            older = Q(since__lte=timezone.now() - timedelta(days=1 if age == "new" else int(age)))
            actions = actions.filter(~older if age == "new" else older)
        for word in dict.fromkeys(chosen.get("q", "").split()):
            spellings = (("search_text__contains", each) for each in _spellings(word))
            actions = actions.filter(Q(*spellings, _connector=Q.OR))
        return actions

    def _query_without(self, dropped: str, **added: int) -> str:
        kept = {name: str(self.data[name]).strip() for name in self.chosen if name != dropped}
        query = urlencode(kept | added)
        return query and f"?{query}"

    def _name_of(self, name: str) -> str:
        field, value = self.fields[name], self.chosen[name]
        if name == "waits_for":
            return gettext("Waits for its seller")
        if isinstance(field, forms.ChoiceField):
            return str(dict(field.widget.choices)[value])
        if name == "start":
            return str(field.label)
        names = {"call": gettext("This call"), "backlog": gettext("With the backlog"), "q": f"“{value}”"}
        return names.get(name, str(value))


def _spellings(word: str) -> list[str]:
    """As typed, without an input method's full-width forms, and in both Chinese scripts."""
    word = word.strip('"“”「」,，、') or word
    plain = unicodedata.normalize("NFKC", word)
    scripts = [] if plain.isascii() else [_converter(way).convert(plain) for way in ("t2s", "s2t")]
    return sorted({each.casefold() for each in (word, plain, *scripts)})


@cache
def _converter(way: str) -> OpenCC:
    return OpenCC(way)
