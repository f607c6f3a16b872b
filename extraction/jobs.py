from core.jobs import job
from extraction.batching import PACK, RUN, running

job(PACK, queue="background")(running.pack)
# A batch is polled for up to a day, and every failed poll of that day counts.
job(RUN, queue="background", max_attempts=50)(running.run)
