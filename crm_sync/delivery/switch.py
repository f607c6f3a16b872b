"""The two things that stop writes: the admin's switch, and a CRM that refuses the credentials."""

from core import jobs
from core.access import require
from core.models import Role, User
from core.values import phrase

DELIVER = "deliver"
"""The job that makes every write. To hold it is to switch writes off."""

CRM_SIGNED_OUT = "crm-credentials"
"""A hold on the CRM's writes alone: mail goes on."""

POLL_SECONDS = 30
"""How soon a job that is held up looks again."""


def set_writes(enabled: bool, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    if enabled:
        jobs.release(DELIVER, actor=actor)
    else:
        reason = phrase("Outside writes are paused. Approved actions wait until they are resumed.")
        jobs.hold(DELIVER, reason, actor=actor)


def writes_enabled() -> bool:
    return not jobs.is_held(DELIVER)
