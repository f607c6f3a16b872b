"""Fireflies' two transcript queries, as its documentation has them. Nothing here has met Fireflies."""

import itertools
import re
from datetime import UTC, datetime, timedelta

from tests.stand_ins.crm.loopback import Reply
from tests.stand_ins.faulty import Faulty


def error(code, status=200, **metadata):
    extensions = {"code": code, "metadata": metadata}
    message = code.replace("_", " ").capitalize()
    return Reply(
        status, {"data": None, "errors": [{"message": message, "code": code, "extensions": extensions}]}
    )


class Meeting(dict):
    def transcribe(self, turns):
        self["sentences"] = [
            {"index": n, "speaker_id": 0, "speaker_name": who, "text": text, "start_time": n * 5.0}
            for n, (who, text) in enumerate(turns)
        ]


class Fireflies(Faulty):
    api_key = "fireflies-secret-2mQx"

    def __init__(self):
        super().__init__()
        self.meetings = {}
        self._numbers = itertools.count(1)

    def options(self):
        return {"fireflies_api_key": self.api_key, "fireflies_url": self.url}

    def record(
        self,
        turns,
        *,
        topic="Acme security review",
        start=None,
        host=("Maya Chen", "maya@vendor.example"),
        guests=(("Tom Ruiz", "tom@acme.example"),),
    ):
        """An invitation gives addresses and, as a rule, no names."""
        addresses = [address for _, address in [host, *guests] if address]
        meeting = Meeting(
            id=f"01JF{next(self._numbers):022}",
            title=topic,
            date=int((start or datetime.now(UTC) - timedelta(minutes=40)).timestamp() * 1000),
            organizer_email=host[1],
            user={"email": host[1], "name": host[0]},
            participants=[",".join(addresses), "fred@fireflies.ai"],
            meeting_attendees=[{"displayName": None, "name": None, "email": each} for each in addresses],
            sentences=None,
        )
        if turns:
            meeting.transcribe(turns)
        self.meetings[meeting["id"]] = meeting
        return meeting

    def admit(self, request):
        super().admit(request)
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise error("auth_failed", 500)

    def _query(self, request):
        query, variables = request.json["query"], request.json["variables"]
        name, given, fields = re.search(r"\{\s*(\w+)\((.*?)\)\s*\{(.*)\}\s*\}", query, re.DOTALL).groups()
        arguments = {key: variables[value] for key, value in re.findall(r"(\w+): \$(\w+)", given)}
        found = self._transcripts(**arguments) if name == "transcripts" else self._transcript(**arguments)
        return {"data": {name: _selected(found, fields)}}

    def _transcripts(self, *, fromDate, toDate, limit=50, skip=0):  # noqa: N803
        if limit > 50:
            raise error("invalid_arguments", 400)
        first, last = (
            datetime.strptime(each, "%Y-%m-%dT%H:%M:%S.%f%z").timestamp() * 1000
            for each in (fromDate, toDate)
        )
        found = [each for each in self.meetings.values() if first <= each["date"] <= last]
        return sorted(found, key=lambda each: -each["date"])[skip : skip + limit]

    def _transcript(self, *, id):
        if id not in self.meetings:
            raise error("object_not_found")
        return self.meetings[id]

    routes = (("POST", "/graphql", _query),)


def _selected(value, fields):
    """Only what was asked for, and an error for a field that there is not."""
    if isinstance(value, list):
        return [_selected(each, fields) for each in value]
    if not isinstance(value, dict):
        return value
    wanted = dict(re.findall(r"(\w+)(?:\s*\{([^{}]*)\})?", fields))
    if wanted.keys() - value.keys():
        raise error("GRAPHQL_VALIDATION_FAILED", 400)
    return {name: _selected(value[name], inner) for name, inner in wanted.items()}
