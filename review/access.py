"""Who may see and decide what. Pages, the API and state changes all ask here.

Reviewers and above have everything. A seller has their own calls, and what came of them.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from core.access import require
from core.errors import Forbidden
from core.models import Role, User
from core.values import phrase
from crm_sync.models import Delivery, Task
from extraction.models import CallSeller, Transcript
from extraction.ownership import call_ids_of, calls_for, companies_for, contacts_for, deals_for, may_see
from review.kinds.base import ACTION_KINDS
from review.models import CandidateAction, Decision, Policy

__all__ = [
    "actions_for",
    "calls_for",
    "companies_for",
    "contacts_for",
    "deal_changes_for",
    "deals_for",
    "may_decide",
    "may_see",
    "of_team",
    "require_call",
    "require_decider",
    "tasks_for",
    "types_kept_from_sellers",
]


def actions_for(user: User) -> QuerySet[CandidateAction]:
    actions = CandidateAction.objects.in_full()
    return actions if user.is_reviewer else actions.filter(transcript__in=call_ids_of(user))


def tasks_for(user: User) -> QuerySet[Task]:
    tasks = Task.objects.select_related("assignee", "deal")
    return tasks if user.is_reviewer else tasks.filter(action_id__in=actions_for(user).values("pk"))


def deal_changes_for(user: User) -> QuerySet[Delivery]:
    """The writes of approved deal changes. Their reverts are left out, and so is what was never sent."""
    approval = Decision.objects.filter(pk=OuterRef("decision_id"), kind=Decision.Kind.APPROVE)
    changes = Delivery.objects.filter(Exists(approval), deal__isnull=False)
    changes = changes.exclude(state=Delivery.State.CANCELLED).select_related("deal", "payload")
    return changes if user.is_reviewer else changes.filter(action_id__in=actions_for(user).values("pk"))


def of_team(team: str, column: str) -> Q:
    """Rows from the calls of a team's members. `column` is a call's `pk`, or a row's `action_id`."""
    members = User.objects.filter(team=team).annotate(lowered=Lower("email")).values("lowered")
    theirs = CallSeller.objects.filter(address__in=members)
    if not theirs.exists():  # Otherwise every row would be read, to find none.
        return Q(pk__in=[])
    path = "transcript" if column == "pk" else "transcript__actions"
    return Q(Exists(theirs.filter(**{path: OuterRef(column)})))


def types_kept_from_sellers() -> list[str]:
    chosen = dict(Policy.objects.values_list("action_type", "sellers_decide"))
    return [name for name, kind in ACTION_KINDS.items() if not kind.is_for_sellers(chosen.get(name))]


def may_decide(user: User, action: CandidateAction) -> bool:
    if user.is_reviewer:
        return True
    is_own = user.is_active and action.transcript is not None and may_see(user, action.transcript)
    return is_own and Policy.of(action.action_type).is_for_sellers


def require_call(user: User, transcript: Transcript | None) -> None:
    require(user, Role.SELLER if transcript else Role.REVIEWER)
    if transcript and not may_see(user, transcript):
        raise Forbidden(phrase("This call is not one of yours."))


def require_decider(user: User, action: CandidateAction) -> None:
    if not may_decide(user, action):
        require_call(user, action.transcript)
        raise Forbidden(phrase("Policy leaves this type of action to the reviewers."))
