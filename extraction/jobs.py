from core.jobs import Lease, job
from extraction.batching import PACK, RUN, running
from extraction.sources import fetching, polling

job(PACK, queue="background")(running.pack)
# A batch is polled for up to a day, and every failed poll of that day counts.
job(RUN, queue="background", max_attempts=50)(running.run)

job(polling.POLL, queue="background", on_dead=polling.note_failure)(polling.poll)
job(polling.HISTORY, queue="background", max_attempts=25)(polling.list_history)
# With the back-off, 40 attempts ride out about four hours.
job(polling.FETCH, queue="background", max_attempts=40, on_dead=fetching.give_up)(fetching.fetch)


@job("poll_sources", queue="background", every=polling.interval())
def poll_sources(lease: Lease) -> None:
    polling.ask_for_due()
