"""What `countersign doctor` and the admin's page say of the CRM, mail and writes."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from core import jobs
from core.values import Phrase, phrase
from crm_sync import connectors, mail, sms, sync
from crm_sync.connectors.records import Check
from crm_sync.delivery.switch import CRM_SIGNED_OUT, writes_enabled
from crm_sync.errors import RemoteError
from crm_sync.models import Delivery, OwnerAlias, Webhook

__all__ = ["Check", "checks"]

MISSED_SYNCS = 6


def checks() -> list[Check]:
    """Makes requests, so call it outside any transaction."""
    return [*_crm(), mail.check(), *([sms.check()] if sms.is_configured() else []), *_sync(), *_writes()]


def _crm() -> Iterator[Check]:
    try:
        yield from connectors.connect().checks()
    except RemoteError as error:
        yield Check(name="CRM", ok=False, detail=error.reason)
    if unmatched := OwnerAlias.objects.filter(owner=None).count():
        detail = phrase("Without an owner: %(count)s. Match them under Settings, CRM.", count=unmatched)
        yield Check(name="Sellers", ok=True, detail=detail)


def _sync() -> Iterator[Check]:
    if connectors.is_builtin():
        return
    last = sync.state()
    if last.error:
        yield Check(name="Sync", ok=False, detail=Phrase.model_validate(last.error))
    if last.synced_at is None:
        yield Check(name="Sync", ok=False, detail=phrase("Never synced. A running worker starts the first."))
        return
    recent = timezone.now() - last.synced_at < MISSED_SYNCS * timedelta(minutes=settings.CRM.crm_sync_minutes)
    time = f"{timezone.localtime(last.synced_at):%Y-%m-%d %H:%M}"
    yield Check(name="Sync", ok=recent, detail=phrase("Last synced at %(time)s.", time=time))


def _writes() -> Iterator[Check]:
    if not writes_enabled():
        yield Check(name="Writes", ok=False, detail=phrase("Paused. Resume them under Settings, Writes."))
    if jobs.is_held(CRM_SIGNED_OUT):
        detail = phrase("Writes to the CRM wait, because it did not accept the credentials.")
        yield Check(name="Writes", ok=False, detail=detail)
    troubled = dict(Delivery.objects.needing_person().values_list("state").annotate(Count("pk")))
    detail = phrase(
        "%(waiting)s waiting, %(failed)s failed, %(unknown)s unknown, %(conflict)s in conflict. "
        "See Settings, Writes.",
        waiting=Delivery.objects.under_way().count(),
        **{state: troubled.get(state, 0) for state in ("failed", "unknown", "conflict")},
    )
    yield Check(name="Writes", ok=not troubled, detail=detail)
    if failed := Webhook.objects.filter(state=Delivery.State.FAILED).count():
        detail = phrase("%(failed)s failed. Resend under Settings, Webhooks.", failed=failed)
        yield Check(name="Webhooks", ok=False, detail=detail)
