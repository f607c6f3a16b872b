"""A small JSON server on loopback, and a proxy that makes requests to one go wrong."""

import http.client
import json
import re
import socket
import threading
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

WRITES = ("POST", "PATCH", "DELETE")


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    content: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def form(self):
        return dict(parse_qsl(self.content.decode()))

    @property
    def writes(self):
        return self.method in WRITES and not self.path.endswith(("/read", "/search", "/token"))


@dataclass
class Reply(Exception):
    """Returned or raised. A body that is not bytes is sent as JSON."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


class Server:
    """`routes` are (method, pattern, function of the request and the pattern's groups)."""

    routes = ()

    def __init__(self):
        self.lock = threading.RLock()
        self.requests = deque(maxlen=1000)
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()
        for connection in list(self._http.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def answer(self, request):
        """None hangs up."""
        with self.lock:
            self.admit(request)
            for method, pattern, respond in self.routes:
                if method == request.method and (match := re.fullmatch(pattern, request.path)):
                    answer = respond(self, request, *map(unquote, match.groups()))
                    return answer if isinstance(answer, Reply) else Reply(200, json.dumps(answer).encode())
        return Reply(404, b"<h1>Not found</h1>")

    def admit(self, request):
        """Raises the reply to a request that is turned away."""


class Receiver(Server):
    """Gives each of its `replies` in turn, and then the usual one."""

    def __init__(self, usual):
        super().__init__()
        self.usual, self.replies = usual, []

    def answer(self, request):
        return self.replies.pop(0) if self.replies else self.usual


class Proxy(Server):
    """Forwards each request, unless a fault takes it. A fault is a function of the request and `forward`."""

    def __init__(self, url):
        super().__init__()
        self.host = urlsplit(url).netloc
        self.planned = []

    def once(self, fault, when=lambda request: request.writes):
        self.planned.append((when, fault))

    def fault_for(self, request):
        for entry in self.planned:
            if entry[0](request):
                self.planned.remove(entry)
                return entry[1]
        return None

    def answer(self, request):
        with self.lock:
            fault = self.fault_for(request)
        return fault(request, self.forward) if fault else self.forward(request)

    def forward(self, request):
        with closing(http.client.HTTPConnection(self.host, timeout=120)) as connection:
            connection.request(request.method, request.target, request.content, dict(request.headers))
            response = connection.getresponse()
            return Reply(response.status, response.read())


def drop_reply(request, forward):
    forward(request)


def drop_request(request, forward):
    return None


def answer_with(status, body=b"", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda request, forward: Reply(status, body, headers)


def fail_after_commit(request, forward):
    forward(request)
    return Reply(502, b"Bad gateway")


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.connections = set()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):  # The client gave up, or was killed.
            super().handle()
        self.server.connections.discard(self.connection)

    def respond(self):
        length = int(self.headers.get("Content-Length", 0))
        request = Request(self.command, self.path, self.headers, self.rfile.read(length))
        if len(request.content) < length:
            raise ConnectionError
        self.server.owner.requests.append(request)
        try:
            reply = self.server.owner.answer(request)
        except Reply as raised:
            reply = raised
        if reply is None:
            self.close_connection = True
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond  # noqa: N815

    def log_message(self, *arguments):
        pass
