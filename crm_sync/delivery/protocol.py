"""How a write is made once.

`sending` is committed before the request. A request that ends without an answer leaves the write
`unknown`, and from then on the CRM is asked for it before anything is sent again.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from core import jobs
from core.values import Phrase, phrase
from crm_sync import erasure
from crm_sync.delivery import states
from crm_sync.delivery.creations import CreateTask, CreateTicket
from crm_sync.delivery.deals import UpdateDeal
from crm_sync.delivery.messages import SendEmail, SendSms
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.delivery.switch import CRM_SIGNED_OUT, DELIVER, POLL_SECONDS, writes_enabled
from crm_sync.delivery.task_changes import CancelTask, EditTask
from crm_sync.errors import NotTaken, Refused, RemoteError, SignedOut, Throttled, Unanswered
from crm_sync.models import Delivery
from crm_sync.models.directory import configured_crm
from crm_sync.models.outbox import IN_FLIGHT, NOT_LANDED
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import NewTask

OPERATIONS: dict[str, type[Operation[Any]]] = {
    "new_task": CreateTask,
    "task_edit": EditTask,
    "task_cancel": CancelTask,
    "deal_update": UpdateDeal,
    "new_ticket": CreateTicket,
    "email": SendEmail,
    "sms": SendSms,
}

REMOVE_DUPLICATES = "remove-duplicate-tasks"
MOST_DOUBTS = 5


class Settled(Exception):
    """Someone withdrew or settled the write while the worker was reading the CRM."""


def deliver(lease: jobs.Lease) -> None:
    delivery = Delivery.objects.select_related("payload").get(pk=lease.subject)
    if delivery.settled_at is None:
        with suppress(Settled):
            Attempt(lease, delivery).run()
    for following in delivery.to_same_record().filter(state=State.WAITING).order_by("pk")[:1]:
        jobs.enqueue(DELIVER, following.pk)


def give_up(subject: str, reason: Phrase) -> None:
    """The job has run out of attempts. The delivery itself is the dead letter, with its own ways out."""
    delivery = states.lock(Delivery.objects.get(pk=subject))
    if delivery.settled_at is None:
        states.settle(
            delivery, Outcome(State.UNKNOWN if delivery.state in IN_FLIGHT else State.FAILED, reason)
        )
    jobs.cancel(DELIVER, subject)


def remove_duplicates(lease: jobs.Lease) -> None:
    delivery = Delivery.objects.select_related("payload").get(pk=lease.subject)
    if not isinstance(delivery.write, NewTask) or delivery.crm != configured_crm():
        return
    if not writes_enabled():
        raise jobs.Postpone(POLL_SECONDS)
    try:
        warning = CreateTask(delivery, delivery.write).remove_duplicates()
    except Refused:
        raise jobs.GiveUp(phrase("The CRM refused the check for a second copy of a task.")) from None
    except RemoteError as error:
        raise jobs.Retry(error.reason) from None
    if warning:
        Delivery.objects.filter(pk=delivery.pk).update(error=warning.model_dump())


class Attempt:
    def __init__(self, lease: jobs.Lease, delivery: Delivery) -> None:
        self.lease = lease
        self.delivery = delivery
        self.write = delivery.write

    def run(self) -> None:
        if self.delivery.state == State.SENDING:
            self._doubt(phrase("The worker stopped during the request."))
        try:
            outcome = self._outcome()
        except Refused as error:
            outcome = self._stopped(error.reason)
        except RemoteError as error:
            self._try_later(error)
        with self._locked() as delivery:
            states.settle(delivery, outcome)
            if delivery.payload.data is None:  # Erased while the request was under way.
                erasure.blank_copies(delivery, self.write)
            elif self._may_have_twin(outcome):
                jobs.enqueue(REMOVE_DUPLICATES, delivery.pk, delay=5 * settings.CRM.crm_settle_seconds)

    def _outcome(self) -> Outcome:
        if self.write is None:
            return self._stopped(phrase("Its text was erased before the outcome was known."))
        operation = OPERATIONS[self.write.kind](self.delivery, self.write)
        if operation.uses_crm and self.delivery.crm != configured_crm():
            return self._stopped(phrase("It was approved for another CRM than the one in use now."))
        if operation.uses_crm and jobs.is_held(CRM_SIGNED_OUT):
            raise jobs.Postpone(POLL_SECONDS)
        if self.delivery.state == State.WAITING:
            self._wait_for_turn()
        if self.delivery.doubted_at and (outcome := self._recover(operation)):
            return outcome
        return self._check(operation) or self._send(operation)

    def _wait_for_turn(self) -> None:
        if (left := (self.delivery.not_before - timezone.now()).total_seconds()) > 0:
            raise jobs.Postpone(left)
        ahead = (
            Q(state__in=IN_FLIGHT)
            | Q(state=State.WAITING, pk__lt=self.delivery.pk)
            | Q(state__in=NOT_LANDED, kind="new_task")
        )
        if self.delivery.to_same_record().filter(ahead).exists():
            raise jobs.Postpone(POLL_SECONDS)  # The write ahead wakes this one sooner, unless it crashes.

    def _recover(self, operation: Operation[Any]) -> Outcome | None:
        """What became of the earlier request. None means that it is safe to send another."""
        settling = self._settling_seconds()  # Taken first: only a look that begins after it counts.
        if outcome := operation.look_up():
            return outcome
        if self.delivery.state != State.UNKNOWN:  # A person has said that it did not arrive.
            return None
        if self.delivery.doubts >= MOST_DOUBTS:
            return Outcome(State.UNKNOWN, phrase("It was sent several times, and never answered or found."))
        if self.delivery.keyed and operation.is_keyed():
            return None
        if not operation.can_be_looked_up:
            return Outcome(State.UNKNOWN, phrase("No answer came, and a message cannot be looked up."))
        if settling > 0:
            raise jobs.Postpone(settling)
        if operation.miss_is_proof:
            return None
        return Outcome(State.UNKNOWN, phrase("The CRM's search does not show it, but that search can lag."))

    def _check(self, operation: Operation[Any]) -> Outcome | None:
        outcome = operation.check()
        if outcome and self.delivery.state == State.UNKNOWN and (left := self._settling_seconds()) > 0:
            raise jobs.Postpone(left)  # The earlier request could still land, and prove this outcome false.
        return outcome

    def _send(self, operation: Operation[Any]) -> Outcome:
        keyed, resting_state = operation.is_keyed(), State(self.delivery.state)
        with self._locked() as delivery:
            if not writes_enabled():
                raise jobs.Postpone(0)
            if resting_state == State.WAITING:
                self._wait_for_turn()
            delivery.attempted_at = delivery.attempted_at or timezone.now()
            delivery.keyed, delivery.side_values = keyed, operation.side_values
            states.move(delivery, State.SENDING)
        operation.delivery = delivery
        try:
            return operation.send()
        except Unanswered as error:
            self._doubt(error.reason)
            if outcome := self._recover(operation):
                return outcome
            raise
        except RemoteError as error:
            if isinstance(error, Refused) and (
                resting_state == State.WAITING or self._settling_seconds() <= 0
            ):
                return Outcome(State.FAILED, error.reason)
            with self._locked() as delivery:
                states.move(delivery, resting_state, error.reason)
            if isinstance(error, Refused):
                raise jobs.Postpone(self._settling_seconds()) from None
            raise

    def _doubt(self, reason: Phrase) -> None:
        with self._locked() as delivery:
            delivery.doubted_at, delivery.doubts = timezone.now(), delivery.doubts + 1
            states.move(delivery, State.UNKNOWN, reason)

    def _stopped(self, reason: Phrase) -> Outcome:
        """Nothing more can be tried. That is a failure only if no request may have landed."""
        return Outcome(State.UNKNOWN if self.delivery.state in IN_FLIGHT else State.FAILED, reason)

    def _try_later(self, error: RemoteError) -> NoReturn:
        if isinstance(error, Throttled):
            raise jobs.Postpone((error.after or 0) + random.uniform(0, 1))
        with self._locked() as delivery:
            delivery.error = error.reason.model_dump()
            delivery.save(update_fields=["error"])
            if isinstance(error, SignedOut):
                jobs.hold(CRM_SIGNED_OUT, error.reason, actor=None)
        if isinstance(error, SignedOut):
            raise jobs.Postpone(POLL_SECONDS)
        raise jobs.Retry(error.reason, error.after if isinstance(error, NotTaken) else None)

    def _settling_seconds(self) -> float:
        """How much longer an unanswered request is taken to be on its way."""
        if self.delivery.doubted_at is None:
            return 0
        waited = (timezone.now() - self.delivery.doubted_at).total_seconds()
        return float(settings.CRM.crm_settle_seconds - waited)

    def _may_have_twin(self, outcome: Outcome) -> bool:
        delivery = self.delivery
        if outcome.state != State.DONE or delivery.kind != "new_task" or delivery.keyed:
            return False
        return delivery.doubted_at is not None and delivery.attempts.filter(state=State.SENDING).count() > 1

    @contextmanager
    def _locked(self) -> Iterator[Delivery]:
        with self.lease.atomic():
            known_state = self.delivery.state
            self.delivery = states.lock(self.delivery)
            if self.delivery.settled_at or self.delivery.state != known_state:
                raise Settled
            yield self.delivery
