import os
import signal
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from config import demo
from core import accounts
from core.commands import DatabaseCommand, settle_in
from core.jobs.lulls import Lulls
from core.jobs.worker import Worker
from core.models import Role, User

EVERY_INTERFACE = {"0.0.0.0", "::"}


class Command(DatabaseCommand):
    help = "Run the web server and a worker in one process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="load sample calls, in a data folder of their own"
        )
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `countersign worker`")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        if no_worker and settings.BROKER_URL == "memory://":
            raise CommandError("--no-worker needs REDIS_URL, through which separate workers hear of jobs.")
        application = Lulls(get_wsgi_application())
        server = _listen(application, host, port)
        name = "127.0.0.1" if host in EVERY_INTERFACE else host
        settings.ALLOWED_HOSTS.append(name)
        settings.BASE_URL = settings.BASE_URL or f"http://{name}:{getattr(server, 'effective_port', port)}"
        if options["demo"]:
            demo.load()
        sign_in = _sign_in(renew=options["demo"])
        connection.close()

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        worker = Worker(list(settings.JOB_THREADS), between_jobs=application.wait)
        settle_in()
        with nullcontext() if no_worker else worker.running():
            self.stdout.write(f"Countersign is running at {settings.BASE_URL}/\n{sign_in}")
            self.stdout.write(
                f"Data folder: {settings.DATA_DIR}\nModel: {settings.MODEL.model}\nCtrl-C stops it."
            )
            self.stdout.flush()
            server.run()
        sys.stderr.flush()
        os._exit(0)  # Python would wait for a model that is still answering; its job's lease covers it.


def _listen(application: Lulls, host: str, port: int) -> Any:
    try:
        return create_server(
            application,
            host=host,
            port=port,
            threads=8,
            ident="Countersign",
            max_request_body_size=settings.MAX_REQUEST_BYTES,
            url_scheme="https" if settings.BEHIND_TLS else "http",
            trusted_proxy=settings.TRUSTED_PROXY,
            trusted_proxy_headers={"x-forwarded-for"} if settings.TRUSTED_PROXY else set(),
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port} ({error}). Choose another with --port."
        ) from error


def _sign_in(*, renew: bool) -> str:
    """A first admin, once. The demo prints a new password at each start, so nobody is locked out."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    first = admins.filter(username="admin").first()
    if first and renew:
        password = accounts.reset_password(first, actor=None)
    elif admins.exists() or User.objects.filter(username="admin").exists():
        return "Sign in as before. `countersign changepassword NAME` replaces a lost password."
    else:
        _, password = accounts.add_user("admin", role=Role.ADMIN, actor=None)
    return f"Username: admin\nPassword: {password}"
