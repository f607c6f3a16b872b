from django import template

from crm_sync.delivery.switch import DELIVER
from review.models import ReviewOptions

register = template.Library()


@register.simple_tag(takes_context=True)
def switches(context: template.Context) -> dict[str, bool]:
    """The admin's two switches, which every page shows."""
    return {
        "automatic": ReviewOptions.load().automatic,
        "writes": all(hold.kind != DELIVER for hold in context["holds"]),
    }
