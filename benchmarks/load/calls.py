"""Calls a second, from the API until their actions are in the queue."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db.models import Max

from benchmarks.load.site import Site
from extraction.models import Transcript

WARM_UP = 40
SENDERS = 2
STALLED_SECONDS = 120


def run(site: Site, options: Namespace) -> dict[str, Any]:
    site.start()
    warm_up(site)
    return measure(site, options)


def warm_up(site: Site) -> None:
    """A process loads its SDK and compiles its patterns during its first calls."""
    for _ in send(site, range(WARM_UP), ahead=WARM_UP):
        pass


def measure(site: Site, options: Namespace) -> dict[str, Any]:
    """From the first call sent to the last one finished, so starting and draining count against it."""
    numbers = range(WARM_UP, WARM_UP + options.calls)
    cpu_before, began = site.cpu_seconds(), time.monotonic()
    for _ in send(site, numbers, ahead=options.in_flight + 16):
        pass
    seconds = time.monotonic() - began
    used = {part: total - cpu_before[part] for part, total in site.cpu_seconds().items()}
    return {
        "calls": options.calls,
        "calls_per_second": round(options.calls / seconds, 2),
        "model_allows": round(options.in_flight / options.model_seconds, 2)
        if options.model_seconds
        else None,
        "cpu_ms_per_call": {part: round(1000 * each / options.calls, 1) for part, each in used.items()},
    }


def send(site: Site, numbers: range, *, ahead: int) -> Iterator[int]:
    """Keep `ahead` calls unfinished until all are done. Yields how many are done, as it goes."""
    stored = Transcript.objects.filter(pk__gt=Transcript.objects.aggregate(last=Max("pk"))["last"] or 0)
    with site.api() as api, ThreadPoolExecutor(SENDERS) as senders:

        def post(number: int) -> None:
            api.post("/calls", content=site.model.call(number)).raise_for_status()

        sent, done, moved_at = 0, 0, time.monotonic()
        while done < len(numbers):
            due = numbers[sent : done + ahead]
            sending = [senders.submit(post, number) for number in due[: 2 * SENDERS]]
            sent += len([each.result() for each in sending])
            if len(due) == len(sending):
                time.sleep(0.1)
            if (now_done := stored.filter(status=Transcript.Status.DONE).count()) > done:
                done, moved_at = now_done, time.monotonic()
            if time.monotonic() - moved_at > STALLED_SECONDS:
                sys.exit(f"Only {done} of {len(numbers)} calls finished.")
            yield done
