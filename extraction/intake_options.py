"""Changes to the company's domains, and to which calls are skipped."""

from typing import Any

from django.db import transaction

from core import audit
from core.access import require
from core.models import Role, User
from core.values import phrase
from extraction import intake, skipping
from extraction.models import IntakeOptions, Transcript


@transaction.atomic
def change(*, actor: User, **changes: Any) -> int:
    """A new exclusion also stops the calls that still wait for the model. Returns how many."""
    require(actor, Role.ADMIN)
    options = IntakeOptions.objects.select_for_update().filter(pk=1).first() or IntakeOptions(pk=1)
    changed = {name: value for name, value in changes.items() if getattr(options, name) != value}
    if not changed:
        return 0
    for name, value in changed.items():
        setattr(options, name, value)
    options._history_user = actor  # type: ignore[attr-defined]
    options.save()
    summary = phrase("Changed the company's domains, or which calls are skipped")
    audit.record("intake.options_changed", summary, actor=actor, subject=options)
    return _skip_waiting(options, actor) if changed.keys() & {"excluded_hosts", "excluded_titles"} else 0


def _skip_waiting(options: IntakeOptions, actor: User) -> int:
    waiting = Transcript.objects.filter(status=Transcript.Status.QUEUED)
    unseen = waiting.filter(batched__group=None).exclude(skipping.SEEN)
    calls = waiting.filter(pk__in=unseen).select_for_update()
    stopped = [(call, reason) for call in calls if (reason := skipping.exclusion(call, call.title, options))]
    for call, reason in stopped:
        intake.skip(call, reason, actor=actor)
    return len(stopped)
