"""Who has which item open. A claim only steers colleagues elsewhere: versions stop an overwrite."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.models import User
from review.models import CandidateAction
from review.queue import listing
from review.queue.listing import Actions

LASTS = timedelta(seconds=90)


def holder(action: CandidateAction, user: User) -> User | None:
    """The colleague who has it open."""
    is_live = action.in_queue and action.claimed_until and action.claimed_until > timezone.now()
    return action.claimed_by if is_live and action.claimed_by_id != user.pk else None


def next_free(actions: Actions, user: User, place: CandidateAction | None) -> CandidateAction | None:
    """The first after `place` that no colleague holds, or else the first of all."""
    free = actions.filter(_free_for(user))
    found = listing.after(free, place, 1)
    if place and not found:
        found = listing.after(free.exclude(pk=place.pk), None, 1)
    return next(iter(found), None)


def take_next(actions: Actions, user: User, place: CandidateAction | None) -> CandidateAction | None:
    passed: list[int] = []
    while action := next_free(actions.exclude(pk__in=passed), user, place):
        if take(action, user):
            return action
        passed.append(action.pk)
    return None


@transaction.atomic(savepoint=False)
def take(action: CandidateAction, user: User) -> bool:
    """Hold this item and let go of any other. False if a colleague was first, or it has left the queue."""
    held = CandidateAction.objects.filter(claimed_by=user).exclude(pk=action.pk)
    _unlocked(held).update(claimed_by=None, claimed_until=None)
    return hold(action, user)


def renew(action: CandidateAction, user: User) -> None:
    """Writes only once the claim is half spent, as every open tab asks every few seconds."""
    is_fresh = action.claimed_until and action.claimed_until - timezone.now() > LASTS / 2
    if action.in_queue and not is_fresh:
        hold(action, user)


@transaction.atomic(savepoint=False)
def hold(action: CandidateAction, user: User) -> bool:
    wanted = CandidateAction.objects.filter(_free_for(user), pk=action.pk, in_queue=True)
    return bool(_unlocked(wanted).update(claimed_by=user, claimed_until=timezone.now() + LASTS))


def _free_for(user: User) -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lte=timezone.now()) | Q(claimed_by=user)


def _unlocked(actions: Actions) -> Actions:
    """Two people who each decide the item that the other gets next would otherwise deadlock."""
    return CandidateAction.objects.filter(pk__in=actions.select_for_update(skip_locked=True).values("pk"))
