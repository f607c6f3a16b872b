"""Creating a task or a ticket, and finding it again by its key."""

from contextlib import suppress

from core.values import Phrase, phrase
from crm_sync.connectors.records import Found, Receipt, RemoteTask
from crm_sync.delivery.deals import closed_since_decision, ignored, read_deal
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.delivery.task_changes import differences, shown
from crm_sync.errors import RemoteError
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import NewTask, NewTicket, TaskFields


class CreateTask(Operation[NewTask]):
    def is_keyed(self) -> bool:
        return self.crm.enforces_key("new_task")

    def look_up(self) -> Outcome | None:
        found = self._find()
        self.miss_is_proof = found.complete
        return self._created(found.receipts[0]) if found.receipts else None

    def check(self) -> Outcome | None:
        if not self.write.deal_id:
            return None
        _, deal = read_deal(self.crm, self.write.deal_id)
        return closed_since_decision(deal, self.delivery)

    def send(self) -> Outcome:
        return self._created(self.crm.create_task(self.write, self.delivery.key))

    def remove_duplicates(self) -> Phrase | None:
        """Cancel any copy from a request that outlasted the settling period, unless someone has used it."""
        for receipt in self._find().receipts:
            if receipt.id == self.delivery.external_id:
                continue
            copy = self.crm.read_task(receipt.id)
            if copy.state == "completed" or (copy.state == "open" and self._altered(copy)):
                return phrase("A second copy (%(id)s) arrived late, and someone has used it.", id=copy.id)
            if copy.state == "open":
                self.crm.cancel_task(copy)
        return None

    def _find(self) -> Found:
        since = self.delivery.attempted_at or self.delivery.created_at
        return self.crm.find_tasks(self.write, self.delivery.key, since)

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


class CreateTicket(Operation[NewTicket]):
    def is_keyed(self) -> bool:
        return self.crm.enforces_key("new_ticket")

    def look_up(self) -> Outcome | None:
        since = self.delivery.attempted_at or self.delivery.created_at
        found = self.crm.find_tickets(self.write, self.delivery.key, since)
        self.miss_is_proof = found.complete
        return Outcome(State.DONE, receipt=found.receipts[0]) if found.receipts else None

    def send(self) -> Outcome:
        return Outcome(State.DONE, receipt=self.crm.create_ticket(self.write, self.delivery.key))
