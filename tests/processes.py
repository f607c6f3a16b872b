"""The installed command, run as a user runs it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

COMMAND = [sys.executable, "-c", "from config.cli import main; main()"]


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    password: str | None

    def api(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx2.Client(base_url=f"{self.url}api/v1", headers=headers, timeout=30, trust_env=False)


class Installation:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.command = COMMAND
        self.log = None
        """A file for what `serve` and `worker` log, if the test reads it."""
        self.data_dir = folder / "data"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"COUNTERSIGN_DATA_DIR": str(self.data_dir)} | variables

    def run(self, *arguments, stdin=None):
        command = [*self.command, *map(str, arguments)]
        options = {"cwd": self.folder, "env": self.environment, "encoding": "utf-8", "timeout": 180}
        return subprocess.run(command, input=stdin, capture_output=True, check=False, **options)

    def token(self, name="robot", role="admin"):
        return self.run("adduser", name, "--role", role, "--token").stdout.splitlines()[-1]

    @contextmanager
    def working(self, *arguments):
        command = [*self.command, "worker", *arguments]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=self.log, text=True
        ) as process:
            try:
                assert process.stdout.readline().startswith("Working on")
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self, *arguments):
        command = [*self.command, "serve", "--port", "0", *arguments]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=self.log, text=True
        ) as process:
            try:
                greeting = "".join(iter(lambda: _line_before(process, "Ctrl-C"), ""))
                password = re.search(r"Password: (\S+)", greeting)
                yield Server(process, re.search(r"http://\S+", greeting)[0], password and password[1])
            finally:
                process.kill()


def _line_before(process, last):
    line = process.stdout.readline()
    return "" if line.startswith(last) else line


def eventually(read, seconds=90):
    """The first true value that `read` gives."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return value
