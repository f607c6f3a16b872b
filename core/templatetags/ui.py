from typing import Any

from django import template
from django.urls import reverse

from core.i18n import say
from core.models import Heartbeat, Hold

register = template.Library()
register.filter(say)


@register.inclusion_tag("core/nav_link.html", takes_context=True)
def nav_link(context: template.Context, url_name: str, label: str, under: str = "") -> dict[str, Any]:
    """A link that is marked on its own page and on the pages under it, or under the path `under`."""
    url = reverse(url_name)
    return {"url": url, "label": label, "current": context["request"].path.startswith(under or url)}


@register.simple_tag
def current_holds() -> list[Hold]:
    return list(Hold.objects.all())


@register.inclusion_tag("core/job_notices.html", takes_context=True)
def job_notices(context: template.Context) -> dict[str, Any]:
    return {
        "holds": context["holds"],
        "worker_alive": Heartbeat.is_alive("delivery"),
        "user": context["user"],
        "csrf_token": context.get("csrf_token"),
    }
