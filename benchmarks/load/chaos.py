"""Calls are sent and their tasks approved, while workers, Redis and PostgreSQL are struck in turn."""

import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx2
from django.db import connection
from django.db.models import Count
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from benchmarks.load.site import Site
from crm_sync.models import CrmTask, Delivery
from extraction.models import Run, Transcript
from review.models import CandidateAction

FAULTS = 20
LEASE_SECONDS = 10
STALLED_SECONDS = 180
AHEAD = 48

_until_it_answers = retry(
    retry=retry_if_exception_type(httpx2.HTTPError), stop=stop_after_delay(120), wait=wait_fixed(0.5)
)


def run(site: Site, options: Namespace) -> dict[str, Any]:
    site.environment |= {
        "COUNTERSIGN_LEASE_SECONDS": str(LEASE_SECONDS),
        "COUNTERSIGN_CRM_SETTLE_SECONDS": str(LEASE_SECONDS),
    }
    site.log = Path("faults.log").open("w")  # noqa: SIM115 - The processes write to it until the end.
    site.start()
    began, struck, faults = time.monotonic(), Counter[str](), cycle(_faults(site))
    with site.api() as api, ThreadPoolExecutor(1) as thread:
        client = Client(site, api)
        working = thread.submit(client.work_through, options.calls)
        while not working.done():
            time.sleep(0.1)
            if client.finished * (FAULTS + 1) > (struck.total() + 1) * options.calls:
                name, strike = next(faults)
                strike()
                struck[name] += 1
                print(f"{client.finished} calls finished: {name}", flush=True)
        working.result()
    connection.close()
    deadline = time.monotonic() + STALLED_SECONDS
    while Delivery.objects.under_way().exists() and time.monotonic() < deadline:
        time.sleep(1)
    return _tally(site, client, options.calls) | {
        "faults": struck,
        "seconds": round(time.monotonic() - began),
    }


class Client:
    """Knows only what the API tells it, and repeats a request that fails."""

    def __init__(self, site: Site, api: httpx2.Client) -> None:
        self._site, self._api = site, api
        self.finished = 0
        self.approved: set[int] = set()

    def work_through(self, calls: int) -> None:
        unfinished: list[int] = []
        sent, moved_at = 0, time.monotonic()
        while self.finished < calls and time.monotonic() - moved_at < STALLED_SECONDS:
            if sent < calls and len(unfinished) < AHEAD:
                self._ask("POST", "/calls", content=self._site.model.call(sent)).raise_for_status()
                unfinished.append(sent)
                sent += 1
            elif self._approve_a_task_of(number := unfinished.pop(0)):
                self.finished, moved_at = self.finished + 1, time.monotonic()
            else:
                unfinished.append(number)
                time.sleep(0.05)

    def _approve_a_task_of(self, number: int) -> bool:
        """False if the call is not finished yet."""
        call = self._ask("GET", f"/calls/{self._site.model.id_of(number)}").raise_for_status().json()
        if call["status"] != "done":
            return False
        tasks = [each for each in call["actions"] if each["action_type"] == "create_task"]
        for task in [each for each in tasks if each["state"] == "pending"][:1]:
            answer = self._ask("POST", f"/actions/{task['id']}/approve", json={"version": task["version"]})
            if answer.status_code != httpx2.codes.CONFLICT:  # An earlier try went through, unanswered.
                answer.raise_for_status()
            self.approved.add(task["id"])
        return True

    @_until_it_answers
    def _ask(self, method: str, path: str, **body: Any) -> httpx2.Response:
        answer = self._api.request(method, path, **body)
        return answer.raise_for_status() if answer.is_server_error else answer


def _faults(site: Site) -> list[tuple[str, Callable[[], None]]]:
    assert site.redis
    assert site.postgres
    return [
        ("worker killed", lambda: site.kill_worker(0)),
        ("Redis flushed", site.redis.flush),
        ("Redis restarted", site.redis.restart),
        ("worker killed", lambda: site.kill_worker(-1)),
        ("PostgreSQL restarted", site.postgres.restart),
    ]


def _tally(site: Site, client: Client, calls: int) -> dict[str, Any]:
    ours = Transcript.objects.filter(key__startswith=site.model.prefix, status=Transcript.Status.DONE)
    runs = Counter(Run.objects.filter(revision__transcript__in=ours).values_list("revision__transcript__key"))
    actions = CandidateAction.objects.filter(transcript__in=ours)
    stored = dict(actions.values_list("transcript__key").annotate(Count("pk")))
    keys = {number: site.model.id_of(number) for number in range(calls)}
    once = sum(runs[key,] == 1 and stored.get(key) == site.model.actions_in(n) for n, key in keys.items())
    in_crm = Counter(task.source_path for task in CrmTask.objects.all())
    copies = Counter(in_crm[CandidateAction(pk=pk).get_absolute_url()] for pk in client.approved)
    passed = once == calls and copies[1] == len(client.approved) > 0
    if not passed:
        print("A call or a write did not happen exactly once.", file=sys.stderr)
    return {
        "passed": passed,
        "calls": calls,
        "finished_once": once,
        "model_requests": site.model.asked.total(),
        "approved": len(client.approved),
        "written_once": copies[1],
        "lost": copies[0],
        "duplicated": copies.total() - copies[0] - copies[1],
    }
