"""A scripted model server on loopback, for tests that go through the real SDKs.

It speaks OpenAI's chat completions, Responses, Files and Batch, and Anthropic's Messages, and refuses what
those are documented to refuse (`model_rules`). One script serves every wire format:

    with ModelServer() as server:
        server.script(Use("search", {"query": "reset"}), Fail(429), Say("Press the button."))
        provider_for(server.settings("anthropic")).complete(request)
        assert server.requests[0].body["model"] == ...

A step is a `Say`, `Fail`, `Raw` or `Hang`; text or a dict, short for `Say`; or a function from the
`Received` request to one of those. `server.default` answers once the script has run out.
"""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from extraction.providers import ModelSettings
from tests.stand_ins import model_rules, model_wires
from tests.stand_ins.model_batches import BatchDesk
from tests.stand_ins.model_script import Fail, Hang, Raw, Say, Use

__all__ = ["KEY", "WIRES", "Fail", "Hang", "ModelServer", "Raw", "Received", "Say", "Use", "model_server"]

KEY = "sk-stand-in-0123456789"

# A model for each way of speaking. `responses` uses that API for tools, and chat completions otherwise.
WIRES = {
    "chat": "openai:gpt-5.4-mini",
    "responses": "openai:gpt-6-sol",
    "compatible": "openai:qwen3:8b",
    "anthropic": "anthropic:claude-sonnet-5-6",
}

_PATHS = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "anthropic"}


@dataclass
class Received:
    wire: str
    body: dict
    headers: dict = field(default_factory=dict)

    @property
    def text(self):
        """All that the model would read of the conversation, whatever the wire format."""
        parts = [self.body.get(key) for key in ("system", "instructions", "messages", "input")]
        return "\n".join(model_wires.strings(parts))


class ModelServer:
    def __init__(self):
        self.requests = []
        """Each request for a completion, refused ones too."""
        self.refusals = []
        """Why requests broke the rules of their wire format."""
        self.default = Fail(400, "script_ended", "The script has no more steps.")
        self.key = KEY
        """None takes any."""
        self.output_modes = {"json_schema", "json_object"}
        self.context = None
        """Like Ollama, read only this many tokens from the end of a prompt, and say nothing."""
        self.connections = []
        self.batches = BatchDesk(self._complete)
        self._steps = deque()
        self._thoughts = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        for connection in self.connections:  # Kept alive, they would go on answering.
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def script(self, *steps):
        self._steps.extend(steps)

    def environment(self, wire="chat"):
        """The variables that point a process at this server."""
        return {
            "COUNTERSIGN_MODEL": WIRES[wire],
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEY,
        }

    def settings(self, wire="chat", **overrides):
        values = self.environment(wire)
        values["model"] = values.pop("COUNTERSIGN_MODEL")
        return ModelSettings(_env_file=None, **values | overrides)

    def _answer(self, method, path, headers, content):
        wire = _PATHS.get(path)
        key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and key != self.key:
            return model_wires.error(wire, Fail(401, "invalid_api_key", f"Incorrect API key provided: {key}"))
        if wire and method == "POST":
            return self._complete(wire, json.loads(content), headers)
        return self.batches.answer(method, path, headers, content)

    def _complete(self, wire, body, headers=None):
        received = Received(wire, body, headers or {})
        with self._lock:
            self.requests.append(received)
            try:
                model_rules.check(received, self.output_modes, self._thoughts)
            except model_rules.Refused as refused:
                self.refusals.append(str(refused))
                return model_wires.error(wire, Fail(400, refused.code, str(refused)))
            step = self._steps.popleft() if self._steps else self.default
        step = step(received) if callable(step) else step
        match step:
            case Fail():
                return model_wires.error(wire, step)
            case Raw() | Hang():
                return step
        say = step if isinstance(step, Say) else Say(step)
        return Raw(model_wires.answer(received, say, self.context, self._thoughts))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.stand_in.connections.append(self.connection)

    def _serve(self):
        stand_in = self.server.stand_in
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = stand_in._answer(self.command, self.path, headers, content)
        if isinstance(reply, Hang):
            stand_in._closing.wait(reply.seconds)
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_DELETE = _serve  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server
