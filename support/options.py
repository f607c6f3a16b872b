"""Changes to the teams and to how long conversations are kept."""

from collections.abc import Sequence

from django.db import transaction

from core import audit
from core.access import require
from core.errors import Invalid
from core.models import Role, User
from core.values import phrase
from support.kinds import CUSTOMER
from support.models import SupportOptions, Team


@transaction.atomic
def change(teams: Sequence[Team], retention_days: int | None, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    names = [team.name.casefold() for team in teams]
    if not names:
        raise Invalid(phrase("Keep at least one team: it takes the conversations that the agent hands over."))
    if len({CUSTOMER, *names}) <= len(names):
        raise Invalid(phrase("Give each team a name of its own, other than “customer”."))
    options, _ = SupportOptions.objects.update_or_create(
        pk=1,
        defaults={"stored_teams": [team.model_dump() for team in teams], "retention_days": retention_days},
    )
    summary = phrase(
        "Saved the support settings. Teams: %(teams)s. Days of retention: %(days)s",
        teams=", ".join(team.name for team in teams),
        days=retention_days or "—",
    )
    audit.record("support.options_changed", summary, actor=actor, subject=options)
