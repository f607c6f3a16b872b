"""A forgotten password, replaced through a link sent by e-mail."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.http import urlsafe_base64_encode

from core import audit, jobs, links, mail
from core.models import AuditEvent, User
from core.values import phrase

SEND_LINK = "send-password-link"
BETWEEN_LINKS = timedelta(minutes=5)


@transaction.atomic
def ask_for_link(address: str) -> None:
    """A job sends it, so that the reply takes no longer for an address that exists."""
    asked = AuditEvent.objects.filter(kind="user.link_asked", created_at__gt=timezone.now() - BETWEEN_LINKS)
    for user in User.objects.select_for_update(no_key=True).filter(email__iexact=address, is_active=True):
        if not asked.filter(subject=audit.reference(user)).exists():
            summary = phrase("Someone asked for a new password for %(name)s", name=user.username)
            audit.record("user.link_asked", summary, actor=None, subject=user)
            jobs.enqueue(SEND_LINK, user.pk)


@jobs.job(SEND_LINK, queue="background", max_attempts=5)
def send_link(lease: jobs.Lease) -> None:
    user = User.objects.get(pk=lease.subject)
    uid, token = urlsafe_base64_encode(lease.subject.encode()), default_token_generator.make_token(user)
    context = {"name": user.username, "link": links.absolute(reverse("new-password", args=[uid, token]))}
    with translation.override(user.language or settings.LANGUAGE_CODE):
        subject = translation.gettext("Choose a new Countersign password")
        body = render_to_string("core/sign_in/link.txt", context)
    mail.send_from_job(user.email, subject, body)
