"""The kinds of job, and the ways in which one can end other than by returning."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from core.jobs.leases import Lease
from core.values import Explained, Phrase

Handler = Callable[[Lease], None]
Queue = Literal["extraction", "delivery", "background"]


class Retry(Explained):
    """A transport failure: try again after a back-off, and no sooner than `after` seconds."""

    def __init__(self, reason: Phrase, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class GiveUp(Explained):
    """Trying again would not help: leave a dead letter for a person."""


class Halt(Explained):
    """Every job of this kind would fail in the same way: hold them all until an admin resumes them."""


class Postpone(Exception):
    """Nothing failed, but it is too early: come back later, without counting an attempt."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class JobKind:
    handler: Handler
    queue: Queue
    max_attempts: int
    every: timedelta | None
    on_dead: Callable[[str, Phrase], None] | None


KINDS: dict[str, JobKind] = {}


def job(
    name: str,
    *,
    queue: Queue,
    max_attempts: int = 8,
    every: timedelta | None = None,
    on_dead: Callable[[str, Phrase], None] | None = None,
) -> Callable[[Handler], Handler]:
    """Declare a job. Its handler may run twice for one subject, so it must be idempotent.

    `every` makes it periodic. `on_dead(subject, reason)` runs in the transaction that leaves a dead letter.
    """

    def register(handler: Handler) -> Handler:
        KINDS[name] = JobKind(handler, queue, max_attempts, every, on_dead)
        return handler

    return register
