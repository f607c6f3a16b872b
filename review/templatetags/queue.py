from django import template

from core.models import User
from review.queue import listing

register = template.Library()


@register.simple_tag
def waiting_count(user: User) -> str:
    return listing.capped_count(listing.waiting_for(user))
