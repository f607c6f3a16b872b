"""The `countersign` command: `manage.py` under its installed name."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

STORE_NOTHING = {"read", "extract", "verify", "help", "version", "--version"}
USAGE = """\
Usage: countersign COMMAND [--help]

  serve            run the web server and a worker; --demo loads a demo
  adduser          add a seller, reviewer, manager or admin
  doctor           check the model, CRM, sources, mail, broker and database

  import_calls     import transcript files or folders
  import_articles  import Markdown files into the knowledge base
  read             print a transcript as JSON
  extract          show what the model and the checks make of a file
  verify           run the checks alone, on a model's response

  evaluate         score a pipeline on a frozen set
  replay           compare two pipelines

  worker           run a separate worker, on Redis
  migrate          bring the database up to date
  backup, restore  save the database to one file, or fill it from one

`countersign help` also lists Django's own commands.
"""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in {"--help", "-h"}:
        sys.stdout.write(USAGE)
        return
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
