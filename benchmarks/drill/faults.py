"""The proxy between the workers and the CRM. It also counts the copies that the CRM accepts."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from tests.stand_ins.crm.loopback import Proxy, Reply, Request

# Faults are dealt from shuffled decks, so that even a short drill meets each of them.
WRITE_DECK = {"reply dropped": 2, "5xx after commit": 1, "5xx": 1, "late": 1, "429": 1, "SIGKILL": 1, "": 18}
READ_DECK = {"reply dropped": 1, "5xx": 1, "late": 1, "429": 1, "broker emptied": 1, "": 95}

ORIGIN = re.compile(r"drill-call-\d+")


class Saboteur(Proxy):  # type: ignore[misc]
    def __init__(self, url: str, seed: int, timeout: float) -> None:
        super().__init__(url)
        self.is_armed = False
        self.delay = 1.5 * timeout
        self.kill_worker: Callable[[], None] = lambda: None
        self.empty_broker: Callable[[], None] | None = None
        self.dealt: Counter[str] = Counter()
        self.copies: Counter[str] = Counter()
        self._creations = _deal(WRITE_DECK, random.Random(f"{seed} creations"))
        self._changes = _deal(WRITE_DECK, random.Random(f"{seed} changes"))
        self._reads = _deal(READ_DECK, random.Random(f"{seed} reads"))

    def fault_for(self, request: Request) -> Any:
        if (planned := super().fault_for(request)) or not self.is_armed:
            return planned
        deck = self._reads if not request.writes else self._creations if _origin(request) else self._changes
        fault = next(deck)
        if not fault or (fault == "broker emptied" and not self.empty_broker):
            return None
        self.dealt[fault] += 1
        return lambda request, forward: self._suffer(fault, request)

    def forward(self, request: Request) -> Reply:
        reply = super().forward(request)
        if (origin := _origin(request)) and reply.status < 300:
            with self.lock:
                self.copies[origin] += 1
        return reply

    def _suffer(self, fault: str, request: Request) -> Reply | None:
        if fault in ("5xx", "429"):
            return Reply(503 if fault == "5xx" else 429)
        if fault == "late":  # It reaches the CRM after the worker has stopped waiting.
            time.sleep(self.delay)
        reply = self.forward(request)
        if fault == "SIGKILL":
            self.kill_worker()
        if fault == "broker emptied" and self.empty_broker:
            self.empty_broker()
        return {"reply dropped": None, "5xx after commit": Reply(502)}.get(fault, reply)


def _origin(request: Request) -> str | None:
    """The call that a creation names."""
    found = request.method == "POST" and request.writes and ORIGIN.search(request.content.decode())
    return found[0] if found else None


def _deal(deck: dict[str, int], dealer: random.Random) -> Iterator[str]:
    cards = list(Counter(deck).elements())
    while True:
        yield from dealer.sample(cards, len(cards))
