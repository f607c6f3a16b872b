from datetime import timedelta

from core import jobs
from extraction.intake import PROCESS_CALL
from review.calls import erasure, processing
from review.queue import digest
from review.sellers import messages, waiting

jobs.job(PROCESS_CALL, queue="extraction", on_dead=processing.give_up)(processing.process)
jobs.job(messages.SEND, queue="delivery", on_dead=messages.give_up)(messages.send)


@jobs.job("release_sellers_actions", queue="background", every=timedelta(minutes=1))
def release_sellers_actions(lease: jobs.Lease) -> None:
    waiting.release_due()


@jobs.job("erase_expired_calls", queue="background", every=timedelta(hours=1))
def erase_expired_calls(lease: jobs.Lease) -> None:
    erasure.erase_expired()


@jobs.job("send_digests", queue="background", every=timedelta(minutes=15))
def send_digests(lease: jobs.Lease) -> None:
    digest.send_due()
