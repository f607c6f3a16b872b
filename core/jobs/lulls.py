"""In `serve`, pages and jobs share one interpreter, and on SQLite one write lock. People go first."""

import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

QUIET_SECONDS = 0.02
LONGEST_WAIT_SECONDS = 2


class Lulls:
    """The web application, watched for moments in which nobody waits for a page."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._answering: set[int] = set()
        self._quiet_from = 0.0
        self._in_turn = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith("/api/"):  # A program that sends calls wants them worked on.
            return self._application(environ, start_response)
        self._answering.add(threading.get_ident())
        try:
            return self._application(environ, start_response)
        finally:
            self._quiet_from = time.monotonic() + QUIET_SECONDS
            self._answering.remove(threading.get_ident())

    def wait(self) -> None:
        """Until the next lull. If none comes, the waiting threads go on one at a time."""
        with self._in_turn:
            deadline = time.monotonic() + LONGEST_WAIT_SECONDS
            while (now := time.monotonic()) < deadline and (self._answering or now < self._quiet_from):
                time.sleep(QUIET_SECONDS)
