from datetime import timedelta

from django.conf import settings

from core.jobs import Lease, job
from crm_sync import mail_log, sync, webhooks
from crm_sync.delivery import protocol
from crm_sync.delivery.switch import DELIVER

# With the back-off, 25 attempts ride out an outage of about two hours, or a day's rate limit.
job(DELIVER, queue="delivery", max_attempts=25, on_dead=protocol.give_up)(protocol.deliver)
job(protocol.REMOVE_DUPLICATES, queue="delivery")(protocol.remove_duplicates)
job(mail_log.LOG, queue="background", max_attempts=25)(mail_log.log)
job(webhooks.SEND, queue="background", max_attempts=25, on_dead=webhooks.give_up)(webhooks.send)


@job(sync.SYNC, queue="background", every=timedelta(minutes=settings.CRM.crm_sync_minutes))
def sync_directory(lease: Lease) -> None:
    sync.run()
