"""Pages and the API get tasks and deal changes from here, so that who may see which is decided once."""

from django.db.models import Exists, OuterRef, QuerySet

from core.models import Role, User
from crm_sync.models import Delivery, Task
from review.models import CandidateAction, Decision


def actions_for(user: User) -> QuerySet[CandidateAction]:
    actions = CandidateAction.objects.in_full()
    return actions if user.has_role(Role.REVIEWER) else actions.none()


def tasks_for(user: User) -> QuerySet[Task]:
    tasks = Task.objects.select_related("assignee", "deal")
    return tasks if user.has_role(Role.REVIEWER) else tasks.none()


def deal_changes_for(user: User) -> QuerySet[Delivery]:
    """The writes of approved deal changes. Their reverts are left out, and so is what was never sent."""
    approval = Decision.objects.filter(pk=OuterRef("decision_id"), kind=Decision.Kind.APPROVE)
    changes = Delivery.objects.filter(Exists(approval), deal__isnull=False)
    changes = changes.exclude(state=Delivery.State.CANCELLED).select_related("deal", "payload")
    return changes if user.has_role(Role.REVIEWER) else changes.none()
