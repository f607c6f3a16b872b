"""The writes that are approved, the edits that people make meanwhile, and what the CRM should then hold."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any
from uuid import uuid4

from benchmarks.drill.faults import Saboteur
from crm_sync import outbox
from crm_sync.models import Delivery, Owner, Task
from crm_sync.writes import DealUpdate, NewTask, NewTicket, Source, TaskCancel, TaskEdit, Write

ROUND = 20
"""In each round: 9 new tasks, 3 edits, 1 cancel, 5 deal updates and 2 tickets."""
FIRST_AMOUNT = "40000"


@dataclass
class Record:
    """One task, ticket or deal, and its writes in order."""

    kind: str
    name: str
    """The id of a deal, or of the call that a task or ticket names."""
    deliveries: list[Delivery]
    expected: str | None
    """Its title or amount after every write. None if it should be gone."""
    theirs: str | None = None
    """What a person has set instead, once they have."""


class Plan:
    def __init__(self, desk: Any, saboteur: Saboteur, writes: int, seed: int) -> None:
        self.desk, self.saboteur = desk, saboteur
        self.random = random.Random(seed)
        self.rounds = max(writes // ROUND, 1)
        self.records: list[Record] = []
        self.deals = [desk.add_deal(f"Deal {number}") for number in range(3 * self.rounds)]
        self._numbers = itertools.count(100_000)
        self._later: list[Callable[[], None]] = []
        # BottleCRM can neither refuse nor reveal an edit that comes between the read and the write.
        moments = ["before", "after"] + ["between"] * (desk.options["crm"] != "bottlecrm")
        self._moments = {kind: itertools.cycle(moments) for kind in ("task", "deal")}

    def first_wave(self) -> None:
        owners = list(Owner.objects.current().order_by("email").values_list("external_id", flat=True))
        for number in range(self.rounds):
            tasks = [self._new_task(self.random.choice(owners)) for _ in range(9)]
            self._edit(tasks[0])  # These two queue behind the creation.
            self._edit(tasks[0])
            self._later += [partial(self._edit, tasks[1], contested=True), partial(self._cancel, tasks[2])]
            first, second, third = self.deals[3 * number : 3 * number + 3]
            self._update(first, times=2)
            self._update(second, times=2)
            self._update(third, times=1, contested=True)
            self._new_ticket()
            self._new_ticket()

    def second_wave(self) -> None:
        """The writes that need their task to be in the CRM."""
        for approve in self._later:
            approve()

    def _approve(self, write: Write) -> Delivery:
        number = next(self._numbers)
        return outbox.submit(write, action_key=uuid4(), action_id=number, decision_id=number, scope="drill")

    def _source(self) -> Source:
        return Source(call_id=f"drill-call-{next(self._numbers)}", quotes=["我周五把报价发给您"])

    def _new_task(self, owner: str) -> Record:
        write = NewTask(
            title=self.random.choice(["Send the quote", "Book the demo", "发送报价"]),
            assignee_id=owner,
            due_date=self.random.choice([None, date(2027, 3, 1) + timedelta(self.random.randrange(90))]),
            deal_id=self.random.choice(self.deals),
            source=self._source(),
        )
        self.records.append(Record("task", write.source.call_id, [self._approve(write)], write.title))
        return self.records[-1]

    def _new_ticket(self) -> None:
        source = self._source()
        write = NewTicket(title="Cannot sign in", description="", priority="high", team="", source=source)
        self.records.append(Record("ticket", source.call_id, [self._approve(write)], write.title))

    def _edit(self, record: Record, contested: bool = False) -> None:
        task = Task.objects.get(pk=record.deliveries[0].task_id or 0)
        record.expected = f"Edited {next(self._numbers)}"
        if contested and task.external_id:
            self._contest(record, record.expected, partial(self.desk.rename_task, task.external_id))
        fields = task.fields().model_copy(update={"title": record.expected})
        record.deliveries.append(
            self._approve(TaskEdit(task_id=task.pk, expected=task.fields(), fields=fields))
        )

    def _cancel(self, record: Record) -> None:
        task = Task.objects.get(pk=record.deliveries[0].task_id or 0)
        record.expected = None
        record.deliveries.append(self._approve(TaskCancel(task_id=task.pk, expected=task.fields())))

    def _update(self, deal: str, times: int, contested: bool = False) -> None:
        self.records.append(record := Record("deal", deal, [], FIRST_AMOUNT))
        for _ in range(times):
            before, record.expected = record.expected, str(next(self._numbers))
            if contested:
                self._contest(record, record.expected, partial(self.desk.set_amount, deal))
            write = DealUpdate(deal_id=deal, field="amount", value=record.expected, expected=before)
            record.deliveries.append(self._approve(write))

    def _contest(self, record: Record, ours: str, set_to: Callable[[str], None]) -> None:
        """A person edits before the worker reads, between its read and its write, or after a lost reply."""
        moment, theirs = next(self._moments[record.kind]), str(next(self._numbers))

        def edit() -> None:
            set_to(theirs)
            record.theirs = theirs

        def edit_between(request: Any, forward: Any) -> Any:
            edit()
            return forward(request)

        def edit_after(request: Any, forward: Any) -> None:
            forward(request)
            edit()

        if moment == "before":
            edit()
            return
        with self.saboteur.lock:
            self.saboteur.once(
                edit_between if moment == "between" else edit_after,
                when=lambda request: request.method == "PATCH" and ours.encode() in request.content,
            )
