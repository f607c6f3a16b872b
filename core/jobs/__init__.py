"""Leased jobs. The database is the queue's truth; Celery only says when to look at it.

Declare a job with `@job(...)` in an app's `jobs` module, and ask for it with `enqueue`.
"""

from core.jobs.kinds import GiveUp, Halt, Postpone, Retry, job
from core.jobs.leases import Lease
from core.jobs.queue import cancel, enqueue, hold, is_held, release
from core.jobs.running import run_due

__all__ = [
    "GiveUp",
    "Halt",
    "Lease",
    "Postpone",
    "Retry",
    "cancel",
    "enqueue",
    "hold",
    "is_held",
    "job",
    "release",
    "run_due",
]
