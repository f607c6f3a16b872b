"""Resident memory of each process: idle, and after each tenth of the calls."""

import time
from argparse import Namespace
from typing import Any

import psutil

from benchmarks.load import calls
from benchmarks.load.site import Site

IDLE_SECONDS = 5
STEPS = 10


def run(site: Site, options: Namespace) -> dict[str, Any]:
    site.start()
    site.browser(site.admin).get("/queue/").raise_for_status()
    time.sleep(IDLE_SECONDS)
    idle, readings = _megabytes(site), list[dict[str, float]]()
    for done in calls.send(site, range(options.calls), ahead=options.in_flight + 16):
        if done * STEPS >= (len(readings) + 1) * options.calls:
            readings.append(_megabytes(site))
            print(done, readings[-1], flush=True)
    return {
        "calls": options.calls,
        "idle_mb": idle,
        "mb_at_each_tenth": {name: [reading[name] for reading in readings] for name in idle},
    }


def _megabytes(site: Site) -> dict[str, float]:
    processes = {"serve": site.web, **{f"worker {n}": each for n, each in enumerate(site.workers, 1)}}
    return {
        name: round(psutil.Process(each.pid).memory_info().rss / 1e6, 1) for name, each in processes.items()
    }
