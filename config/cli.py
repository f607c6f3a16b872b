"""The `countersign` command: `manage.py` under its installed name."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

STORE_NOTHING = {"read", "extract", "verify", "help", "--help", "-h", "version", "--version"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command, *arguments = sys.argv[1:] or ["help"]
    if command == "serve" and "--demo" in arguments:
        # The flag chooses the database, and settings load before any command parses its arguments.
        os.environ["COUNTERSIGN_DEMO"] = "true"
    try:
        data_dir = settings.DATA_DIR
        if command not in STORE_NOTHING:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Countersign cannot start. {error}")
    execute_from_command_line(sys.argv)
