"""Throwaway PostgreSQL and Redis servers on loopback, for benchmarks and tests."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Self
from uuid import uuid4

import psycopg
import redis
from tenacity import retry, stop_after_delay, wait_fixed

_until_it_answers = retry(stop=stop_after_delay(60), wait=wait_fixed(0.05), reraise=True)


def find_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's server programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*map(str, debian), os.environ["PATH"]]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class _Server:
    stop_signal = signal.SIGTERM

    def __init__(self, kept_in: Path | None = None) -> None:
        self.port, self.is_kept = free_port(), kept_in is not None
        self.folder = kept_in or Path(tempfile.mkdtemp(prefix="countersign-server-"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        if not self.is_kept:
            shutil.rmtree(self.folder)

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def _spawn(self, program: str, *arguments: str) -> None:
        path = find_program(program)
        if path is None:
            raise FileNotFoundError(f"{program} is not installed")
        quiet = subprocess.DEVNULL
        self.process = subprocess.Popen(
            [path, *arguments], cwd=self.folder, user=self.user, stdout=quiet, stderr=quiet
        )


class Postgres(_Server):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def __init__(self, *, durable: bool = True, kept_in: Path | None = None) -> None:
        super().__init__(kept_in)
        self.durable = durable
        if (self.folder / "data").exists():
            return
        self._spawn("initdb", "-D", "data", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        self.process.wait()

    def start(self) -> None:
        fsync = "on" if self.durable else "off"
        self._spawn("postgres", "-D", "data", "-h127.0.0.1", f"-p{self.port}", "-k", "", f"--fsync={fsync}")
        _until_it_answers(psycopg.connect)(self.url()).close()

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"countersign_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(_Server):
    def start(self) -> None:
        self._spawn("redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "")
        with redis.Redis(port=self.port) as client:
            _until_it_answers(client.ping)()

    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def flush(self) -> None:
        with redis.Redis(port=self.port) as client:
            client.flushall()
