"""Editing and cancelling a task, never over a person."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from core.values import Phrase, phrase
from crm_sync.connectors.records import Receipt, RemoteTask
from crm_sync.delivery.deals import EMPTY, changed_by_someone, ignored
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.errors import Refused
from crm_sync.http import reading_back
from crm_sync.models import Owner, Task
from crm_sync.models.directory import configured_crm
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import TaskCancel, TaskEdit, TaskFields

C = TypeVar("C", TaskEdit, TaskCancel)


def differences(one: TaskFields, other: TaskFields) -> list[str]:
    """The fields that differ. A CRM may tidy a title's spaces."""
    same_title = one.title.split() == other.title.split()
    return [name for name in one.changes_from(other) if not (name == "title" and same_title)]


def shown(fields: TaskFields, names: Iterable[str]) -> str:
    owner = Owner.objects.filter(crm=configured_crm(), external_id=fields.assignee_id or "").first()
    values = {**dict(fields), "assignee_id": owner or fields.assignee_id}
    return " · ".join(str(values[name] or EMPTY) for name in names)


class _ChangeTask(Operation[C]):
    remote: RemoteTask

    @cached_property
    def task(self) -> Task:
        return Task.with_withdrawn.get(pk=self.write.task_id)

    @cached_property
    def expected(self) -> TaskFields:
        """In the CRM's terms, where a reminder stands for no date."""
        due_date = self.write.expected.due_date or self.task.reminder_date
        return self.write.expected.model_copy(update={"due_date": due_date})

    def _read(self) -> None:
        if not self.task.external_id:
            raise Refused(phrase("This task's id in the CRM is not known. Change it in the CRM itself."))
        self.remote = self.crm.read_task(self.task.external_id)

    def _changed_by_others(self) -> list[str]:
        names = differences(self.remote.fields, self.expected)
        if not self.expected.title and "title" in names:  # Erased here, so there is nothing to compare.
            names.remove("title")
        owners = Owner.objects.filter(crm=self.task.crm, external_id=self.remote.fields.assignee_id or "")
        if not self.expected.assignee_id and "assignee_id" in names and not owners.exists():
            names.remove("assignee_id")  # Such as the integration's own user, who is shown here as nobody.
        return names

    def _no_longer_open(self) -> Outcome | None:
        if self.remote.state == "completed":
            return self._outcome(State.CONFLICT, phrase("The task has been completed in the CRM."))
        if self.remote.state == "cancelled":
            return self._outcome(State.CONFLICT, phrase("The task has been deleted or cancelled in the CRM."))
        return None

    def _outcome(self, state: State, reason: Phrase | None = None) -> Outcome:
        return Outcome(state, reason, Receipt(id=self.remote.id), self.remote)


class EditTask(_ChangeTask[TaskEdit]):
    """Only the fields that the edit changes are compared and sent."""

    @cached_property
    def wanted(self) -> TaskFields:
        changes = self.write.fields.changes_from(self.write.expected)
        if "due_date" in changes:
            changes["due_date"] = changes["due_date"] or self.write.reminder_date
        return self.expected.model_copy(update=changes)

    def look_up(self) -> Outcome | None:
        self._read()
        landed = self.remote.state != "cancelled" and not self._still_to_change()
        return self._written() if landed else None

    def check(self) -> Outcome | None:
        self._read()
        if conflict := self._no_longer_open():
            return conflict
        return self._conflict() if self._still_to_change() else self._outcome(State.DONE)

    def send(self) -> Outcome:
        changes = {name: getattr(self.wanted, name) for name in self._still_to_change()}
        self.crm.update_task(self.remote, changes, is_reminder=self.write.fields.due_date is None)
        with reading_back():
            if done := self.look_up():
                return done
        names = self._still_to_change()
        kept = ignored(shown(self.remote.fields, names), shown(self.wanted, names))
        return self._no_longer_open() or self._conflict() or self._outcome(State.FAILED, kept)

    def _written(self) -> Outcome:
        """Done, unless a person's edit slipped in just before ours: that is put back."""
        edited = list(self.wanted.changes_from(self.expected))
        earlier = self.crm.previous_task(self.remote, edited) if self.delivery.attempted_at else None
        if earlier is None:
            return self._outcome(State.DONE)
        theirs = {*differences(earlier.fields, self.expected)} & {*differences(earlier.fields, self.wanted)}
        if lost := {name: getattr(earlier.fields, name) for name in edited if name in theirs}:
            self.crm.update_task(self.remote, lost)
            self._read()
        return self._conflict() or self._outcome(State.DONE)

    def _still_to_change(self) -> list[str]:
        edited = self.wanted.changes_from(self.expected)
        return [name for name in differences(self.remote.fields, self.wanted) if name in edited]

    def _conflict(self) -> Outcome | None:
        names = [name for name in self._changed_by_others() if name in self._still_to_change()]
        if not names:
            return None
        found, expected, wanted = (
            shown(fields, names) for fields in (self.remote.fields, self.expected, self.wanted)
        )
        return self._outcome(State.CONFLICT, changed_by_someone(found, expected, wanted))


class CancelTask(_ChangeTask[TaskCancel]):
    def look_up(self) -> Outcome | None:
        self._read()
        return self._outcome(State.DONE) if self.remote.state == "cancelled" else None

    def check(self) -> Outcome | None:
        self._read()
        if conflict := self._no_longer_open():
            return conflict
        if names := self._changed_by_others():
            reason = phrase(
                "The task now has “%(found)s” in the CRM. It had “%(expected)s” when it was to be cancelled.",
                found=shown(self.remote.fields, names),
                expected=shown(self.expected, names),
            )
            return self._outcome(State.CONFLICT, reason)
        return None

    def send(self) -> Outcome:
        self.crm.cancel_task(self.remote)
        with reading_back():
            done = self.look_up()
        return done or self._outcome(State.FAILED, phrase("The CRM accepted the request but kept the task."))
