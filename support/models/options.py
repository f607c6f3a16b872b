from functools import cached_property

from django.db import models

from core.mail import is_kept_in_files
from core.models import Singleton
from core.values import Value

FIRST_TEAMS = {
    "support": "questions, and anything that fits no other team",
    "engineering": "faults and outages",
    "finance": "invoices, charges and refunds",
}


class Team(Value):
    name: str
    handles: str = ""
    email: str = ""
    phone: str = ""

    def address(self, channel: str) -> str:
        if channel == "sms":
            return self.phone
        # While mail is only kept in files, a team can be notified before anyone has set it up.
        return self.email or ("team@localhost" if is_kept_in_files() else "")


class SupportOptions(Singleton):
    stored_teams = models.JSONField(default=list, help_text="Team values")
    retention_days = models.PositiveIntegerField(null=True, help_text="Since a conversation's last step")

    def __str__(self) -> str:
        return "Support options"

    @cached_property
    def teams(self) -> list[Team]:
        """Never empty. The first takes the conversations that the agent hands over."""
        stored = [Team.model_validate(team) for team in self.stored_teams]
        return stored or [Team(name=name, handles=handles) for name, handles in FIRST_TEAMS.items()]

    def team(self, name: str) -> Team | None:
        return next((team for team in self.teams if team.name.casefold() == name.strip().casefold()), None)
