from argparse import ArgumentParser
from typing import Any

from core import accounts
from core.commands import DatabaseCommand
from core.models import Role


class Command(DatabaseCommand):
    help = "Add a user, and print a generated password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--email", default="", metavar="ADDRESS", help="a seller's calls are found by it")
        parser.add_argument("--team", default="", metavar="NAME")
        parser.add_argument("--token", action="store_true", help="also print an API token, as the last line")

    def handle(self, *, name: str, role: str, email: str, team: str, token: bool, **options: Any) -> None:
        user, password = accounts.add_user(name, role=Role(role), email=email, team=team, actor=None)
        self.stdout.write(f"Added {name} as {role}.\nPassword: {password}")
        if token:
            self.stdout.write(f"API token:\n{accounts.issue_token(user, 'adduser', actor=None)}")
