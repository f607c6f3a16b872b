import os
import signal
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from core.commands import DatabaseCommand, settle_in
from core.jobs.worker import Worker


class Command(DatabaseCommand):
    help = "Run a Celery worker on Redis."

    def add_arguments(self, parser: ArgumentParser) -> None:
        queues = list(settings.JOB_THREADS)
        parser.add_argument("--queues", nargs="+", choices=queues, default=queues)

    def handle(self, *, queues: list[str], **options: Any) -> None:
        if settings.BROKER_URL == "memory://":
            raise CommandError(
                "A separate worker needs REDIS_URL. Without it, `countersign serve` does the work."
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        settle_in()
        with Worker(queues).running(), suppress(KeyboardInterrupt):
            self.stdout.write(f"Working on: {', '.join(queues)}")
            self.stdout.flush()
            threading.Event().wait()
        os._exit(0)  # Python would wait for a model that is still answering; its job's lease covers it.
