"""Creating a task or a ticket, and finding it again by its key."""

from abc import abstractmethod
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from core import audit
from core.values import Phrase, phrase
from crm_sync.connectors.records import Found, Receipt, RemoteTask
from crm_sync.delivery.deals import closed_since_decision, ignored, read_deal
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.delivery.task_changes import differences, shown
from crm_sync.errors import Refused, RemoteError
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import NewTask, NewTicket, TaskFields

N = TypeVar("N", NewTask, NewTicket)


class _Create(Operation[N]):
    def is_keyed(self) -> bool:
        return self.crm.enforces_key(self.write.kind)

    def look_up(self) -> Outcome | None:
        found = self._find()
        self.miss_is_proof = found.complete
        return self._created(found.receipts[0]) if found.receipts else None

    def send(self) -> Outcome:
        try:
            receipt = self._create()
        except Refused:
            # The refusal may be of a second copy, because an earlier request has landed after all.
            if self.delivery.doubted_at and (outcome := self.look_up()):
                return outcome
            raise
        return self._created(receipt)

    @property
    def since(self) -> datetime:
        return self.delivery.attempted_at or self.delivery.created_at

    @abstractmethod
    def _create(self) -> Receipt: ...

    @abstractmethod
    def _find(self) -> Found: ...

    def _created(self, receipt: Receipt) -> Outcome:
        return Outcome(State.DONE, receipt=receipt)


class CreateTask(_Create[NewTask]):
    def check(self) -> Outcome | None:
        if not self.write.deal_id:
            return None
        _, deal = read_deal(self.crm, self.write.deal_id)
        return closed_since_decision(deal, self.delivery)

    def remove_duplicates(self) -> Phrase | None:
        """Cancel any copy from a request that outlasted the settling period, unless someone has used it."""
        for receipt in self._find().receipts:
            if receipt.id == self.delivery.external_id:
                continue
            copy = self.crm.read_task(receipt.id)
            if copy.state in {"open", "completed"}:
                found = phrase("Found a second copy of the task in the CRM")
                audit.record(
                    "write.duplicate", found, actor=None, subject=self.delivery, scope=self.delivery.scope
                )
            if copy.state == "completed" or (copy.state == "open" and self._altered(copy)):
                return phrase("A second copy (%(id)s) arrived late, and someone has used it.", id=copy.id)
            if copy.state == "open":
                self.crm.cancel_task(copy)
        return None

    def _create(self) -> Receipt:
        return self.crm.create_task(self.write, self.delivery.key)

    def _find(self) -> Found:
        return self.crm.find_tasks(self.write, self.delivery.key, self.since)

    def _created(self, receipt: Receipt) -> Outcome:
        with suppress(RemoteError):  # The task exists either way, and the next sync reads it.
            seen = self.crm.read_task(receipt.id)
            return Outcome(State.DONE, self._altered(seen), receipt, seen)
        return Outcome(State.DONE, receipt=receipt)

    def _altered(self, seen: RemoteTask) -> Phrase | None:
        write = self.write
        sent = TaskFields(
            title=write.title,
            assignee_id=write.assignee_id or seen.fields.assignee_id,  # Some CRMs choose one themselves.
            due_date=write.due_date or write.reminder_date,
        )
        names = differences(seen.fields, sent) if seen.state == "open" else []
        return ignored(shown(seen.fields, names), shown(sent, names)) if names else None


class CreateTicket(_Create[NewTicket]):
    def _create(self) -> Receipt:
        return self.crm.create_ticket(self.write, self.delivery.key)

    def _find(self) -> Found:
        return self.crm.find_tickets(self.write, self.delivery.key, self.since)
