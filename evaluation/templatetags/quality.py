from django import template
from django_stubs_ext import StrOrPromise

from evaluation import advice
from evaluation.labels import DETAIL_LABELS, ROUTE_LABELS
from evaluation.measures.examples import Item
from evaluation.measures.readings import Proposed
from evaluation.models import Change
from review.kinds.base import ACTION_KINDS
from review.kinds.deal import FIELD_LABELS

register = template.Library()
register.simple_tag(advice.only_confidence)


@register.filter
def percent(share: float | None) -> str:
    return "—" if share is None else f"{share * 100:.1f}".removesuffix(".0") + "%"


@register.filter
def type_label(item: Item) -> StrOrPromise:
    return ACTION_KINDS[item.action_type].label


@register.filter
def headline(item: Item) -> StrOrPromise:
    if item.field:
        return f"{FIELD_LABELS[item.field]} → {item.value or '?'}"
    return item.title or type_label(item)


@register.filter
def what_changed(change: Change) -> str:
    if not (change.was and change.now):
        return ""
    if change.kind == Change.Kind.REROUTED:
        return f"{route_label(change.was)} → {route_label(change.now)}"
    return ", ".join(str(DETAIL_LABELS[name]) for name in change.was.differences(change.now) or ["title"])


@register.filter
def route_label(action: Proposed) -> StrOrPromise:
    return ROUTE_LABELS[action.route]
