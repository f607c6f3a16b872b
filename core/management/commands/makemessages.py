from typing import Any

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also collects `phrase(...)`, and leaves out line numbers, which would change with every edit."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=phrase"]

    def handle(self, *args: Any, **options: Any) -> str | None:
        skipped = ["benchmarks", "build", "constraints.txt", "docs", "tests"]
        ours = {
            "locale": ["zh_Hans"],
            "ignore_patterns": skipped,
            "add_location": "file",
            "no_obsolete": True,
        }
        return super().handle(*args, **options | ours | {"no_wrap": True})
