"""Half-hour calls, and a model on loopback that knows what to answer for each and costs almost no CPU."""

import json
import re
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from benchmarks import fill
from extraction import offline

_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_SERIAL = "SERIAL"
_NUMBERED = re.compile(rb"Title: Call (\d+)")


class Model:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.asked: Counter[int] = Counter()
        self.prefix = f"load-{uuid4().hex[:8]}-"
        """Of the id of every call that this makes."""
        self._ids: list[str] = []
        self._calls: list[str] = []
        self._answers: list[str] = []
        for call in fill.long_calls():
            self._answers.append(answer := offline.propose(call))
            quotes = [quote for action in json.loads(answer)["actions"] for quote in action["evidence"]]
            self._ids.append(str(call.id))
            body = call.model_dump(mode="json")
            # No two idle turns are alike, in this call or another, so that no cache flatters the result.
            for number, turn in enumerate(body["turns"]):
                if not any(quote in turn["text"] for quote in quotes):
                    turn["text"] += f" {_SERIAL}o{str(number).translate(_LETTERS)}."
            self._calls.append(json.dumps(body | {"title": "Call NUMBER"}))
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()

    def call(self, number: int) -> str:
        """As JSON, with an id and a deal of its own."""
        call = self._calls[number % len(self._calls)].replace("Call NUMBER", f"Call {number}")
        call = call.replace(_SERIAL, f"Zu{str(number).translate(_LETTERS)}")
        return call.replace(fill.MARK, f"{self.prefix}{number}-")

    def id_of(self, number: int) -> str:
        return self._ids[number % len(self._ids)].replace(fill.MARK, f"{self.prefix}{number}-")

    def actions_in(self, number: int) -> int:
        return len(json.loads(self._answers[number % len(self._answers)])["actions"])

    def answer(self, request: bytes) -> bytes:
        named = _NUMBERED.search(request)
        assert named
        self.asked[int(named[1])] += 1
        time.sleep(self.seconds)
        said = {"role": "assistant", "content": self._answers[int(named[1]) % len(self._answers)]}
        usage = {"prompt_tokens": len(request) // 3, "completion_tokens": 400}
        return json.dumps({"choices": [{"message": said, "finish_reason": "stop"}], "usage": usage}).encode()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    model: Model


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # Its worker was killed.
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        if len(request := self.rfile.read(length)) < length:
            raise ConnectionError
        answer = self.server.model.answer(request)
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)
