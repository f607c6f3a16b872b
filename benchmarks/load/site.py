"""An installation in real processes, with a model and people to use it."""

import os
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Self, TextIO

import httpx2
import psutil
from django.core.management import call_command
from django.test import Client

from benchmarks import fill
from benchmarks.load.model import Model
from benchmarks.servers import Postgres, Redis
from core import accounts
from core.models import Role, User
from review.models import CandidateAction

MANAGE = Path(__file__).parents[2] / "manage.py"

Process = subprocess.Popen[str]


class Site:
    """`serve --no-worker` and its workers or, without PostgreSQL and Redis, `serve` alone."""

    def __init__(self, postgres: Postgres | None, redis: Redis | None, options: Namespace) -> None:
        self.postgres, self.redis = postgres, redis
        self.workers: list[Process] = []
        self.log: TextIO = sys.stderr
        self._size = options.workers if redis else 0
        self._started: list[Process] = []

        call_command("migrate", verbosity=0)
        self.admin = self.user("admin", Role.ADMIN)
        if options.actions and not CandidateAction.objects.exists():
            print(f"Filling the database with {options.actions:,} actions…", file=sys.stderr)
            fill.fill_a_year(options.actions, reviewer=self.admin)
        self.model = Model(options.model_seconds)
        self.environment = {
            **os.environ,
            **({"REDIS_URL": redis.url()} if redis else {}),
            "COUNTERSIGN_MODEL": "openai:gpt-5.4-mini",
            "COUNTERSIGN_MODEL_CONCURRENCY": str(options.in_flight // (self._size or 1)),
            "OPENAI_BASE_URL": self.model.url,
            "OPENAI_API_KEY": "loopback",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in self._started:
            process.kill()
            process.communicate()
        self.model.stop()

    def start(self) -> None:
        self.web = self._spawn("serve", "--port", "0", *(["--no-worker"] if self._size else []))
        self.workers = [self._spawn("worker") for _ in range(self._size)]
        self.url = _first_line(self.web).split()[-1]
        for worker in self.workers:
            _first_line(worker)

    def kill_worker(self, index: int) -> None:
        """With SIGKILL. Another takes its place, as under a supervisor."""
        self.workers[index].kill()
        self.workers[index] = self._spawn("worker")

    def cpu_seconds(self) -> dict[str, float]:
        """Used so far by each part."""
        parts = {"web": [self.web], "workers": self.workers}
        servers = {"postgres": self.postgres, "redis": self.redis}
        pids = {name: [each.pid for each in processes] for name, processes in parts.items()}
        pids |= {name: [server.process.pid] for name, server in servers.items() if server}
        used = {name: sum(map(_cpu_seconds, each)) for name, each in pids.items() if each}
        return used | {"benchmark": sum(os.times()[:2])}

    def user(self, name: str, role: Role) -> User:
        return User.objects.get_or_create(username=name, defaults={"role": role})[0]

    def browser(self, user: User) -> httpx2.Client:
        signed_in = Client()
        signed_in.force_login(user)
        cookies = {name: cookie.value for name, cookie in signed_in.cookies.items()}
        return httpx2.Client(base_url=self.url, cookies=cookies, timeout=120, trust_env=False)

    def api(self) -> httpx2.Client:
        token = accounts.issue_token(self.admin, "benchmark", actor=None)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return httpx2.Client(base_url=f"{self.url}api/v1", headers=headers, timeout=120, trust_env=False)

    def _spawn(self, *arguments: str) -> Process:
        command = [sys.executable, str(MANAGE), *arguments]
        self._started.append(
            subprocess.Popen(
                command, env=self.environment, stdout=subprocess.PIPE, stderr=self.log, text=True
            )
        )
        return self._started[-1]


def _first_line(process: Process) -> str:
    assert process.stdout
    return process.stdout.readline() or sys.exit("Countersign did not start.")


def _cpu_seconds(pid: int) -> float:
    """With its children's, living or not."""
    process, total = psutil.Process(pid), 0.0
    for each in [process, *process.children()]:
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total
