import multiprocessing
import random
import threading
import time
from argparse import Namespace
from multiprocessing.process import BaseProcess
from typing import Any, Self

from django.core.management import call_command
from django.db import connection

from benchmarks.drill import worker
from benchmarks.drill.faults import Saboteur
from benchmarks.drill.plan import Plan
from benchmarks.drill.tally import Tally, tally_of
from crm_sync import sync
from crm_sync.models import Delivery

STALLED_SECONDS = 300


class Crew:
    """Worker processes. One that is killed is replaced at once."""

    def __init__(self, size: int, seed: int, looks_up: bool) -> None:
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload([worker.__name__])
        self._looks_up, self._random, self._lock = looks_up, random.Random(seed), threading.Lock()
        self._processes = [self._start() for _ in range(size)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            while self._processes:
                self._kill(0)

    def kill_one(self) -> None:
        with self._lock:
            if self._processes:
                self._kill(self._random.randrange(len(self._processes)))
                self._processes.append(self._start())

    def _kill(self, index: int) -> None:
        process = self._processes.pop(index)
        process.kill()
        process.join()

    def _start(self) -> BaseProcess:
        process = self._context.Process(target=worker.work, args=[self._looks_up])
        process.start()
        return process


def run(desk: Any, saboteur: Saboteur, options: Namespace) -> Tally:
    call_command("migrate", verbosity=0, skip_checks=True)
    plan = Plan(desk, saboteur, options.writes, options.seed)
    sync.run()
    began, saboteur.is_armed = time.monotonic(), True
    with Crew(options.workers, options.seed, looks_up=not options.no_look_up) as crew:
        saboteur.kill_worker = crew.kill_one
        for approve in (plan.first_wave, plan.second_wave):
            approve()
            _wait_for_rest()
    time.sleep(saboteur.delay)  # A late request may still be on its way.
    tally = tally_of(plan.records, desk, saboteur)
    tally.seconds = round(time.monotonic() - began)
    connection.close()
    return tally


def _wait_for_rest() -> None:
    """Until every write has come to rest, or none has for a long time."""
    last, deadline = None, 0.0
    while left := Delivery.objects.under_way().count():
        if left != last:
            last, deadline = left, time.monotonic() + STALLED_SECONDS
        if time.monotonic() > deadline:
            return
        time.sleep(0.25)
