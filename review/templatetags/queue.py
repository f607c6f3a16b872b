from datetime import date

from django import template
from django_stubs_ext import StrOrPromise

from core.models import User
from review.kinds.deal import FIELD_LABELS, UpdateOpportunity
from review.models import CandidateAction
from review.oversight.fields import deal_value
from review.queue import claims, listing
from review.queue.findings import FINDING_LABELS

register = template.Library()
register.filter("holder_for", claims.holder)


@register.simple_tag
def waiting_count(user: User) -> str:
    return listing.capped_count(listing.waiting_for(user))


@register.filter
def source_label(action: CandidateAction) -> str:
    return action.kind.source_label(action)


@register.filter
def headline(action: CandidateAction) -> str:
    fields = action.current.text.fields
    is_as_proposed = fields and action.summary == action.kind.summary(fields)
    if isinstance(action.kind, UpdateOpportunity) and is_as_proposed:
        field = fields["field"]
        now, new = (deal_value(field, fields[name]) for name in ("expected", "value"))
        return f"{FIELD_LABELS[field]} {now} → {new if fields['value'] else fields['spoken']}"
    return action.summary or str(action.kind.label)


@register.filter
def as_day(text: str) -> date:
    return date.fromisoformat(text)


@register.filter
def finding_labels(action: CandidateAction) -> list[StrOrPromise]:
    return [FINDING_LABELS[finding.code] for finding in action.current.text.findings]
