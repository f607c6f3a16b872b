"""Tells other systems of each completed write, signed by the Standard Webhooks convention."""

import base64
import hmac
import json
import time
from uuid import uuid4

import httpx2
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.errors import Invalid
from core.models import Role, User
from core.values import Phrase, phrase
from crm_sync.delivery.switch import POLL_SECONDS, writes_enabled
from crm_sync.http import retry_after, trusted_roots
from crm_sync.models import Delivery, Endpoint, Webhook

SEND = "send-webhook"
MOST_ENDPOINTS = 20

State = Delivery.State


@transaction.atomic
def add_endpoint(url: str, *, actor: User) -> Endpoint:
    require(actor, Role.ADMIN)
    if Endpoint.objects.filter(url=url).exists():
        raise Invalid(phrase("That address is already listed."))
    if Endpoint.objects.count() >= MOST_ENDPOINTS:
        raise Invalid(phrase("There can be %(limit)s endpoints at most.", limit=MOST_ENDPOINTS))
    endpoint = Endpoint.objects.create(url=url)
    audit.record("webhook.added", phrase("Added a webhook endpoint"), actor=actor, subject=endpoint)
    return endpoint


@transaction.atomic
def remove_endpoint(endpoint: Endpoint, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    audit.record("webhook.removed", phrase("Removed a webhook endpoint"), actor=actor, subject=endpoint)
    endpoint.delete()


@transaction.atomic
def resend_failed(endpoint: Endpoint, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    failed = endpoint.webhooks.filter(state=State.FAILED)
    for pk in failed.values_list("pk", flat=True):
        jobs.enqueue(SEND, pk)
    failed.update(state=State.WAITING)
    audit.record("webhook.resent", phrase("Sent the failed webhooks again"), actor=actor, subject=endpoint)


def announce(delivery: Delivery) -> None:
    for endpoint in Endpoint.objects.all():
        jobs.enqueue(SEND, Webhook.objects.create(endpoint=endpoint, delivery=delivery).pk)


def send(lease: jobs.Lease) -> None:
    waiting = Webhook.objects.filter(pk=lease.subject, state=State.WAITING)
    webhook = waiting.select_related("endpoint", "delivery__payload").first()
    if webhook is None:
        return
    if not writes_enabled():
        raise jobs.Postpone(POLL_SECONDS)
    try:
        _post(webhook.endpoint, f"msg_{webhook.delivery.key}", _event(webhook.delivery))
    except jobs.Retry as failure:
        waiting.update(error=failure.reason.model_dump())
        raise
    waiting.update(state=State.DONE, error=None)


def give_up(subject: str, reason: Phrase) -> None:
    waiting = Webhook.objects.filter(pk=subject, state=State.WAITING)
    waiting.update(state=State.FAILED, error=reason.model_dump())
    jobs.cancel(SEND, subject)


def ping(endpoint: Endpoint) -> None:
    """Raises `Retry` or `GiveUp` unless the endpoint takes a test message."""
    _post(
        endpoint, f"msg_{uuid4().hex}", {"type": "ping", "timestamp": timezone.now().isoformat(), "data": {}}
    )


def _post(endpoint: Endpoint, id: str, event: dict[str, object]) -> None:
    body = json.dumps(event, sort_keys=True).encode()
    headers = _signed(id, body, endpoint.secret)
    try:
        # Streamed, so that the answer's body is never read. Redirects are not followed.
        with httpx2.stream(
            "POST",
            endpoint.url,
            content=body,
            headers=headers,
            verify=trusted_roots(),
            timeout=settings.CRM.crm_timeout_seconds,
        ) as response:
            reason = phrase("The endpoint answered HTTP %(status)s.", status=response.status_code)
    except (httpx2.RequestError, httpx2.InvalidURL):
        raise jobs.Retry(phrase("The endpoint did not answer.")) from None
    if response.status_code == 410:
        raise jobs.GiveUp(reason)
    if not response.is_success:
        raise jobs.Retry(reason, retry_after(response, 0))


def _event(delivery: Delivery) -> dict[str, object]:
    return {
        "type": f"write.{delivery.kind}",
        "timestamp": (delivery.settled_at or delivery.created_at).isoformat(),
        "data": {
            "key": delivery.key,
            "action_id": delivery.action_id,
            "crm": delivery.crm,
            "external_id": delivery.external_id or None,
            "number": delivery.number or None,
            "write": delivery.payload.data,
        },
    }


def _signed(id: str, body: bytes, secret: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    return {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
