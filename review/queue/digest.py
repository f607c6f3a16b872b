"""The daily e-mail. It has counts and links and no words from a call, as mail cannot be erased."""

from datetime import date
from uuid import uuid4

import structlog
from django.conf import settings
from django.db.models import Count, Min, Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import ngettext

from core.links import absolute
from core.models import User
from crm_sync import mail
from crm_sync.errors import NotTaken, RemoteError
from crm_sync.writes import Email
from review.kinds.base import ACTION_KINDS
from review.models import CandidateAction, LastDigest
from review.queue import listing

FROM_HOUR = 8

log = structlog.get_logger(__name__)


def send_due() -> None:
    """Once a day for each person who asked, from the morning on where they are."""
    wanting = User.objects.filter(wants_digest=True, is_active=True).exclude(email="")
    last_days = dict(LastDigest.objects.values_list("user", "day"))
    for user in wanting:
        language = user.language or settings.LANGUAGE_CODE
        with timezone.override(user.time_zone or None), translation.override(language):
            now = timezone.localtime()
            if now.hour >= FROM_HOUR and now.date() > last_days.get(user.pk, date.min):
                _see_to(user, now.date())


def _see_to(user: User, day: date) -> None:
    try:
        if message := _message(user):
            mail.send(message, f"digest-{uuid4().hex}")
    except RemoteError as error:
        log.warning("digest.failed", user=user.pk, error=type(error).__name__)
        if isinstance(error, NotTaken):  # It surely did not arrive, so the next round tries again.
            return
    LastDigest.objects.update_or_create(user=user, defaults={"day": day})


def _message(user: User) -> Email | None:
    urgent = Q(priority=CandidateAction.Priority.URGENT)
    groups = listing.waiting_for(user).order_by("action_type").values("action_type")
    types = list(
        groups.annotate(count=Count("pk"), urgent=Count("pk", filter=urgent), since=Min("created_at"))
    )
    if not types:
        return None
    total = sum(each["count"] for each in types)
    subject = ngettext("%(count)s action waits for review", "%(count)s actions wait for review", total)
    context = {
        "types": [(ACTION_KINDS[each["action_type"]].label, each["count"]) for each in types],
        "urgent": sum(each["urgent"] for each in types),
        "since": min(each["since"] for each in types),
        "queue": absolute(reverse("queue")),
        "profile": absolute(reverse("profile")),
    }
    body = render_to_string("review/queue/digest.txt", context)
    return Email(to=user.email, subject=subject % {"count": total}, body=body.strip())
