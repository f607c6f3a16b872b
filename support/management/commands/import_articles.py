from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from core.commands import DatabaseCommand
from support.knowledge import articles, files
from support.models import Article


class Command(DatabaseCommand):
    help = "Import a folder of Markdown files into the knowledge base. A file that was imported is updated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--category",
            choices=Article.Category.values,
            default=Article.Category.PRODUCT_USE.value,
            help="for the files that name none (default: %(default)s)",
        )

    def handle(self, *, folder: Path, category: str, **options: Any) -> None:
        if not folder.is_dir():
            raise CommandError(f"{folder} is not a folder.")
        try:
            batch = files.read_all(files.files_in(folder), category)
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from error
        if not batch.drafts and not batch.problems:
            raise CommandError(f"{folder} holds no Markdown files.")
        done = articles.import_all(batch.drafts, actor=None)
        self.stdout.write(f"{done.added} added, {done.changed} changed, {done.unchanged} unchanged.")
        for name, problem in batch.problems:
            self.stderr.write(f"{name}: {problem}")
        if batch.problems:
            raise CommandError(f"{len(batch.problems)} could not be read.")
