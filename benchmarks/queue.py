"""Time "decide and show the next item" over HTTP, against the real server and its worker."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from html.parser import HTMLParser
from pathlib import Path

import django
import httpx2

from benchmarks.servers import Postgres

WARM_UP = 20
REJECT_EVERY = 5
HTMX = {"HX-Request": "true"}


class Card(HTMLParser):
    """What a browser would send to approve the item on a page."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.values: dict[str, str] = {}
        self._open = ""
        form = re.search(r'<form id="decide".*?action="(.*?)".*?</form>', page, re.DOTALL)
        if form is None:
            sys.exit("The queue ran out. Ask for more --actions or fewer --decisions.")
        self.url, self.has_obstacle = form[1], "data-obstacle" in page
        self.feed(form[0])

    def decision(self, number: int) -> tuple[str, dict[str, str]]:
        """Where to send it, and what. Most are approvals."""
        if self.has_obstacle or number % REJECT_EVERY == 0:
            return self.url.replace("approve", "reject"), self.values | {"reason": "not_agreed"}
        return self.url, self.values

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if name := given.get("name"):
            self._open, self.values[name] = name, given.get("value") or ""
        elif "selected" in given:
            self.values[self._open] = given["value"] or ""

    def handle_data(self, data: str) -> None:
        if self.lasttag == "textarea" and data.strip():
            self.values[self._open] += data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000, help="how many are pending")
    parser.add_argument("--decisions", type=int, default=400, help="how many are timed, at most")
    parser.add_argument("--pause", type=float, default=0, help="seconds between two decisions")
    parser.add_argument("--postgres", action="store_true", help="use a scratch PostgreSQL, not SQLite")
    options = parser.parse_args()
    if options.actions < WARM_UP + 3:
        parser.error(f"--actions must be {WARM_UP + 3} or more")

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="countersign-queue-"))
        database = stack.enter_context(Postgres()).url() if options.postgres else None
        stack.enter_context(scratch_installation(folder, database))
        session = prepare(options.actions)
        with serving() as url, httpx2.Client(base_url=url, cookies=session, trust_env=False) as client:
            count = min(options.decisions + WARM_UP, options.actions - 1)
            times = list(decide(client, count, options.pause))[WARM_UP:]

    print(f"{len(times)} decisions with {options.actions:,} actions pending")
    print(json.dumps(percentiles(times)))


def percentiles(milliseconds: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(milliseconds, n=100, method="inclusive")
    return {"p50_ms": round(cuts[49], 1), "p95_ms": round(cuts[94], 1)}


@contextmanager
def scratch_installation(folder: str, database_url: str | None) -> Iterator[None]:
    """Cut off from the developer's own settings and .env file, so that nothing real is written to."""
    for name in list(os.environ):
        if name.startswith(("COUNTERSIGN_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
            del os.environ[name]
    os.environ["COUNTERSIGN_DATA_DIR"], os.environ["DJANGO_SETTINGS_MODULE"] = folder, "config.settings"
    os.environ["COUNTERSIGN_LOG_LEVEL"] = "WARNING"
    if database_url:
        os.environ["DATABASE_URL"] = database_url
    with chdir(folder):
        django.setup()
        yield


def prepare(actions: int) -> dict[str, str]:
    """Fill the database, and return the cookies of a reviewer who is signed in."""
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client

    from benchmarks.fill import fill
    from core.models import User

    print(f"Filling the database with {actions:,} actions…", file=sys.stderr)
    call_command("migrate", verbosity=0)
    reviewer, browser = User.objects.create(username="reviewer"), Client()
    fill(actions, reviewer=reviewer)
    browser.force_login(reviewer)
    connection.close()
    return {name: cookie.value for name, cookie in browser.cookies.items()}


@contextmanager
def serving() -> Iterator[str]:
    command = [sys.executable, str(Path(__file__).parents[1] / "manage.py"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def decide(client: httpx2.Client, count: int, pause: float) -> Iterator[float]:
    """Milliseconds from sending each decision until the next item and its evidence have arrived."""
    card = Card(client.get("/queue/").text)
    for number in range(count):
        url, values = card.decision(number)
        started = time.perf_counter()
        answer = client.post(url, data=values, headers=HTMX)
        yield (time.perf_counter() - started) * 1000
        card = Card(answer.raise_for_status().text)
        time.sleep(pause)


if __name__ == "__main__":
    main()
