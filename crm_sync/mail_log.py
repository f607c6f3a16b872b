"""Shows each sent e-mail on its contact in the CRM. A failure here never sends the mail again."""

from django.conf import settings

from core import jobs
from core.mail import is_kept_in_files
from core.values import phrase
from crm_sync import connectors
from crm_sync.connectors.records import SentMail
from crm_sync.delivery.switch import POLL_SECONDS, writes_enabled
from crm_sync.errors import NotTaken, Refused, RemoteError
from crm_sync.models import Contact, Delivery, Owner
from crm_sync.models.directory import configured_crm
from crm_sync.writes import Email

LOG = "log-mail"


def request(delivery: Delivery) -> None:
    """A message that was only saved as a file has reached nobody, and an outside CRM must not say it has."""
    if (connectors.is_builtin() or not is_kept_in_files()) and _sent_mail(delivery):
        jobs.enqueue(LOG, delivery.pk)


def log(lease: jobs.Lease) -> None:
    delivery = Delivery.objects.select_related("payload").get(pk=lease.subject)
    mail, crm = _sent_mail(delivery), connectors.connect()
    if mail is None:
        return
    if not writes_enabled():
        raise jobs.Postpone(POLL_SECONDS)
    try:
        if not crm.has_logged(mail):
            crm.log_mail(mail)
    except Refused:
        note = phrase("The message was sent, but the CRM refused to log it on the contact.")
        Delivery.objects.filter(pk=delivery.pk).update(error=note.model_dump())
    except NotTaken as error:
        raise jobs.Retry(error.reason, error.after) from None
    except RemoteError as error:
        raise jobs.Retry(error.reason, settings.CRM.crm_settle_seconds) from None


def _sent_mail(delivery: Delivery) -> SentMail | None:
    write = delivery.write
    if not isinstance(write, Email) or delivery.crm != configured_crm():
        return None
    contact = Contact.objects.current().filter(email=write.to.lower()).order_by("pk").first()
    if contact is None:
        return None
    owner = Owner.objects.current().filter(email=write.reply_to.lower()).first() if write.reply_to else None
    sent_at = delivery.settled_at or delivery.created_at
    return SentMail(
        key=delivery.key,
        contact_id=contact.external_id,
        owner_id=owner.external_id if owner else None,
        subject=write.subject,
        body=write.body,
        sent_at=sent_at.replace(microsecond=sent_at.microsecond // 1000 * 1000),
    )
