"""A call's words as they arrived, before redaction."""

from django.db import transaction

from core import audit
from core.access import require
from core.errors import Conflict
from core.models import Role, User
from core.values import phrase
from extraction.call import Turn
from extraction.models import Revision


@transaction.atomic
def open_original(revision: Revision, *, actor: User) -> list[Turn]:
    require(actor, Role.ADMIN)
    if revision.original.data is None:
        raise Conflict(phrase("This call has been erased."))
    transcript = revision.transcript
    summary = phrase("Opened the original of revision %(number)s", number=revision.number)
    audit.record("call.original_opened", summary, actor=actor, subject=transcript, scope=transcript.scope)
    return [Turn.model_validate(turn) for turn in revision.original.data]
