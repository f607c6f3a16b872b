"""Finding generated tasks, and changing some of their fields."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict
from core.models import User
from core.values import Value, phrase
from crm_sync.models import Deal, Task
from crm_sync.models.outbox import TROUBLED
from review import corrections
from review.models import CandidateAction, Decision

NOBODY = "-"
"""In place of an id: the tasks with no seller, or with no deal."""


class TaskFilter(Value):
    """`seller` and `deal` are the CRM's own ids."""

    q: str = ""
    seller: str = ""
    deal: str = ""
    state: str = ""
    due_from: date | None = None
    due_to: date | None = None
    overdue: bool = False
    automatic: bool = False
    stuck: bool = False

    def narrow(self, tasks: QuerySet[Task]) -> QuerySet[Task]:
        conditions = [
            (self.seller, _linked_to("assignee", self.seller)),
            (self.deal, _linked_to("deal", self.deal)),
            (self.state, Q(state=self.state)),
            (self.due_from, Q(due_date__gte=self.due_from)),
            (self.due_to, Q(due_date__lte=self.due_to)),
            (self.overdue, Q(state=Task.State.OPEN, due_date__lt=timezone.localdate())),
            (self.automatic, Q(automatic=True)),
            (self.stuck, Q(delivery__in=TROUBLED)),
        ]
        for word in self.q.split():
            conditions.append((word, Q(title__icontains=word) | Deal.name_contains(word)))
        return tasks.filter(*(condition for wanted, condition in conditions if wanted))


def soonest_first(tasks: QuerySet[Task], after: tuple[date | None, int] | None, size: int) -> list[Task]:
    """By due date, then those with none. `after` is the due date and id of the last one already seen."""
    dated, undated = tasks.exclude(due_date=None), tasks.filter(due_date=None)
    if after:
        day, pk = after
        if day:
            dated = dated.filter(Q(due_date__gt=day) | Q(pk__gt=pk), due_date__gte=day)
        else:
            dated, undated = dated.none(), undated.filter(pk__gt=pk)
    found = list(dated.order_by("due_date", "pk")[:size])
    return found + list(undated.order_by("pk")[: size - len(found)])


def is_overdue(task: Task) -> bool:
    return task.state == Task.State.OPEN and (task.due_date or date.max) < timezone.localdate()


def versions_of(action_ids: Iterable[int]) -> dict[int, int]:
    """A change to a task or a deal names the version of its action that the person saw."""
    return dict(CandidateAction.objects.filter(pk__in=list(action_ids)).values_list("pk", "version"))


@transaction.atomic
def change(
    action: CandidateAction,
    changes: Mapping[str, Any],
    *,
    actor: User,
    version: int,
    reason: str,
    note: str = "",
    seen: Mapping[str, Any] | None = None,
) -> Decision:
    """Change the named fields of an action's task, and leave the others as the CRM has them.

    A sync moves a task and not its action's version, so `seen` says what the person was replacing.
    """
    task = Task.objects.select_related("assignee").filter(action_id=action.pk).first()
    if task is None:
        raise Conflict(phrase("This task has been withdrawn."))
    if task.state == Task.State.OPEN and not task.external_id and task.delivery in TROUBLED:
        raise Conflict(phrase("This task has not reached the CRM. Open it, and settle that write first."))
    now = task.fields()
    if seen and any(seen[name] != getattr(now, name) for name in changes):
        raise Conflict(phrase("This task has changed since you opened it. Look at it again."))
    fields = now.model_copy(update=changes)
    return corrections.edit_task(action, fields, actor=actor, version=version, reason=reason, note=note)


def _linked_to(relation: str, external_id: str) -> Q:
    if external_id == NOBODY:
        return Q((relation, None))
    return Q((f"{relation}__external_id", external_id))
