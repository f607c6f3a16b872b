"""Gong's calls, parties and transcripts, as its documentation has them. Nothing here has met Gong."""

import base64
import itertools
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.stand_ins.crm.loopback import Reply
from tests.stand_ins.faulty import Faulty

_NONE = {"requestId": "r1", "errors": ["No calls found corresponding to the provided filters"]}


@dataclass
class Meeting:
    summary: dict
    parties: list
    transcript: list

    def transcribe(self, turns):
        ids = {party["name"]: party["speakerId"] for party in self.parties}
        self.transcript = [
            {"speakerId": ids[who], "sentences": [{"start": n * 5000, "end": n * 5000 + 4000, "text": text}]}
            for n, (who, text) in enumerate(turns)
        ]


class Gong(Faulty):
    access_key, secret = "GONGKEY7", "gong-secret-4hTz"
    largest_page = 100

    def __init__(self):
        super().__init__()
        self.meetings, self.users = {}, {}
        self._numbers = itertools.count(7_782_342_274_025_937_895)

    def options(self):
        return {
            "gong_access_key": self.access_key,
            "gong_access_key_secret": self.secret,
            "gong_url": self.url,
        }

    def record(
        self,
        turns,
        *,
        topic="Acme security review",
        start=None,
        host=("Maya Chen", "maya@vendor.example"),
        guests=(("Tom Ruiz", "tom@acme.example"),),
    ):
        id, host_id = str(next(self._numbers)), str(next(self._numbers))
        self.users[host_id] = {"id": host_id, "emailAddress": host[1]}
        parties = [
            {"id": str(n), "speakerId": str(900 + n), "name": name, "affiliation": "Unknown"}
            | ({"emailAddress": address, "affiliation": "External"} if address else {})
            | ({"affiliation": "Internal"} if address.endswith("@vendor.example") else {})
            for n, (name, address) in enumerate([host, *guests])
        ]
        parties[0]["userId"] = host_id
        started = (start or datetime.now(UTC) - timedelta(minutes=40)).isoformat()
        summary = {"id": id, "title": topic, "started": started, "primaryUserId": host_id, "isPrivate": False}
        self.meetings[id] = meeting = Meeting(summary, parties, [])
        meeting.transcribe(turns or [])
        return meeting

    def admit(self, request):
        super().admit(request)
        pair = base64.b64encode(f"{self.access_key}:{self.secret}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {pair}":
            raise Reply(401, {"requestId": "r1", "errors": ["Validate credentials failed."]})

    def _list(self, request):
        first, last = (datetime.fromisoformat(request.query[name]) for name in ("fromDateTime", "toDateTime"))
        if not (first.tzinfo and last.tzinfo):
            raise Reply(400, {"requestId": "r1", "errors": ["The date has no offset."]})
        summaries = [meeting.summary for meeting in self.meetings.values()]
        found = [each for each in summaries if first <= datetime.fromisoformat(each["started"]) < last]
        if not found:
            raise Reply(404, _NONE)
        start = int(request.query.get("cursor", "at-0").removeprefix("at-"))
        end = start + self.largest_page
        more = {"cursor": f"at-{end}"} if end < len(found) else {}
        return {"records": {"totalRecords": len(found), **more}, "calls": found[start:end]}

    def _extensive(self, request):
        has_parties = request.json.get("contentSelector", {}).get("exposedFields", {}).get("parties")
        return {
            "calls": [
                {"metaData": each.summary} | ({"parties": each.parties} if has_parties else {})
                for each in self._asked_for(request)
            ]
        }

    def _transcripts(self, request):
        found = self._asked_for(request)
        return {"callTranscripts": [{"callId": m.summary["id"], "transcript": m.transcript} for m in found]}

    def _user(self, request, id):
        return {"user": self.users[id]}

    def _asked_for(self, request):
        found = [self.meetings[id] for id in request.json["filter"]["callIds"] if id in self.meetings]
        if not found:
            raise Reply(404, _NONE)
        return found

    routes = (
        ("GET", "/v2/calls", _list),
        ("POST", "/v2/calls/extensive", _extensive),
        ("POST", "/v2/calls/transcript", _transcripts),
        ("GET", "/v2/users/([0-9]+)", _user),
    )
