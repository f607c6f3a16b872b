"""Reviewers who each decide every 2 s, while calls arrive as fast as the model allows."""

import threading
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import httpx2

from benchmarks.load import calls
from benchmarks.load.site import Site
from benchmarks.queue import HTMX, Card, percentiles
from core.models import Role
from review.models import CandidateAction

SECONDS_APART = 2


@dataclass
class Reviewer:
    browser: httpx2.Client
    milliseconds: list[float] = field(default_factory=list)
    errors: int = 0
    _card: Card = field(init=False)

    def __post_init__(self) -> None:
        self._open_queue()

    def decide_until(self, finished: threading.Event, first_at: float) -> None:
        for number in count():
            if finished.wait(first_at + number * SECONDS_APART - time.monotonic()):
                return
            url, values = self._card.decision(number + 1)
            began = time.perf_counter()
            answer = self.browser.post(url, data=values, headers=HTMX)
            self.milliseconds.append((time.perf_counter() - began) * 1000)
            if answer.is_success:
                self._card = Card(answer.text)
            else:
                self.errors += 1
                self._open_queue()

    def _open_queue(self) -> None:
        self._card = Card(self.browser.get("/queue/").raise_for_status().text)


def run(site: Site, options: Namespace) -> dict[str, Any]:
    site.start()
    calls.warm_up(site)
    users = [site.user(f"reviewer-{number}", Role.REVIEWER) for number in range(options.reviewers)]
    team = [Reviewer(site.browser(user)) for user in users]
    finished, began = threading.Event(), time.monotonic()
    with ThreadPoolExecutor(len(team)) as threads:
        working = [
            threads.submit(each.decide_until, finished, began + SECONDS_APART * number / len(team))
            for number, each in enumerate(team)
        ]
        try:
            load = calls.measure(site, options)
        finally:
            finished.set()
    for each in working:
        each.result()
    times = [time for reviewer in team for time in reviewer.milliseconds]
    return {
        "actions": CandidateAction.objects.count(),
        "decisions": len(times),
        **percentiles(times),
        "errors": sum(reviewer.errors for reviewer in team),
        **load,
    }
