"""Zoom's OAuth, recordings and downloads, as strict as its documentation. Nothing here has met Zoom."""

import base64
import itertools
import secrets
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from urllib.parse import unquote

from tests.stand_ins.crm.loopback import Reply
from tests.stand_ins.faulty import Faulty

SCOPES = {
    "cloud_recording:read:list_account_recordings:admin",
    "cloud_recording:read:list_recording_files:admin",
    "meeting:read:list_past_participants:admin",
    "user:read:user:admin",
}


def captions(turns):
    cues = [
        f"{n + 1}\r\n00:00:{n * 5:02}.000 --> 00:00:{n * 5 + 4:02}.000\r\n{who}: {text}\r\n"
        for n, (who, text) in enumerate(turns)
    ]
    return "\r\n".join(["WEBVTT\r\n", *cues]).encode()


@dataclass
class Meeting:
    uuid: str
    topic: str
    start: datetime
    host_id: str
    timezone: str
    participants: list
    transcripts: dict = field(default_factory=dict)
    """By file id: when that part of the recording began, and its captions."""

    def transcribe(self, turns, after=timedelta()):
        self.transcripts[secrets.token_hex(8)] = (self.start + after, captions(turns))


class Zoom(Faulty):
    account_id, client_id, client_secret = "account-Xk3", "client-Pq7", "zoom-secret-9fLw"
    largest_page = 300

    def __init__(self):
        super().__init__()
        self.meetings, self.users, self.tokens = {}, {}, {}
        self.scopes = set(SCOPES)
        self.files_at = self.url
        self._numbers = itertools.count(1)

    def options(self):
        """For `SourceSettings`, or in upper case after COUNTERSIGN_ for a server's environment."""
        return {
            "zoom_account_id": self.account_id,
            "zoom_client_id": self.client_id,
            "zoom_client_secret": self.client_secret,
            "zoom_url": self.url,
            "zoom_oauth_url": self.url,
        }

    def record(
        self,
        turns,
        *,
        topic="Acme security review",
        start=None,
        host=("Maya Chen", "maya@vendor.example"),
        guests=(("Tom Ruiz", "tom@acme.example"),),
        timezone="America/New_York",
        uuid=None,
    ):
        """With no turns, the transcript is yet to come. A guest's address is "" where Zoom withholds it."""
        host_id = base64.urlsafe_b64encode(host[1].encode()).decode().rstrip("=")
        with self.lock:
            self.users[host_id] = {"email": host[1], "display_name": host[0], "timezone": "America/Chicago"}
            meeting = Meeting(
                uuid or f"Ab+c/{next(self._numbers):017}==",
                topic,
                start or datetime.now(UTC) - timedelta(minutes=40),
                host_id,
                timezone,
                [
                    {"name": name, "user_email": address, "status": "in_meeting"}
                    for name, address in [host, *guests]
                ],
            )
            if turns:
                meeting.transcribe(turns)
            self.meetings[meeting.uuid] = meeting
        return meeting

    def _need(self, request, scope=None):
        granted = self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if granted is None:
            raise Reply(401, {"code": 124, "message": "Invalid access token."})
        if scope and scope not in granted:
            message = f"Invalid access token, does not contain scopes:[{scope}]."
            raise Reply(400, {"code": 4711, "message": message})

    def _token(self, request):
        pair = base64.b64encode(f"{self.client_id}:{self.client_secret}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {pair}":
            raise Reply(400, {"reason": "Invalid client_id or client_secret", "error": "invalid_client"})
        if request.form != {"grant_type": "account_credentials", "account_id": self.account_id}:
            raise Reply(400, {"reason": "Bad Request", "error": "invalid_request"})
        self.tokens[token := secrets.token_urlsafe()] = set(self.scopes)
        return {"access_token": token, "token_type": "bearer", "expires_in": 3599}

    def _list(self, request):
        self._need(request, "cloud_recording:read:list_account_recordings:admin")
        last = date.fromisoformat(request.query["to"])
        first = max(date.fromisoformat(request.query["from"]), last - timedelta(days=30))  # Without a word.
        found = [
            each for each in self.meetings.values() if first <= each.start.astimezone(UTC).date() <= last
        ]
        found.sort(key=lambda each: each.start, reverse=True)
        return self._page(request, "meetings", [self._described(each) for each in found])

    def _recordings(self, request, uuid):
        self._need(request, "cloud_recording:read:list_recording_files:admin")
        return self._described(self._meeting(uuid, 3301))

    def _participants(self, request, uuid):
        self._need(request, "meeting:read:list_past_participants:admin")
        return self._page(request, "participants", self._meeting(uuid, 3001).participants)

    def _user(self, request, id):
        self._need(request, "user:read:user:admin")
        if id not in self.users:
            raise Reply(404, {"code": 1001, "message": f"User does not exist: {id}."})
        return self.users[id]

    def _download(self, request, id):
        self._need(request)
        return Reply(302, headers={"Location": f"{self.files_at}/file/{id}?Signature=signed"})

    def _file(self, request, id):
        return Reply(200, next(m.transcripts[id][1] for m in self.meetings.values() if id in m.transcripts))

    def _meeting(self, decoded_once, code):
        is_mangled = decoded_once.startswith("/") or "//" in decoded_once
        if is_mangled or unquote(decoded_once) not in self.meetings:
            raise Reply(404, {"code": code, "message": "This recording does not exist."})
        return self.meetings[unquote(decoded_once)]

    def _described(self, meeting):
        files = [("video", "MP4", meeting.start)]
        files += [(id, "TRANSCRIPT", start) for id, (start, _) in reversed(meeting.transcripts.items())]
        return {
            "uuid": meeting.uuid,
            "id": 86_000_000_001,  # The same for each meeting of a series.
            "host_id": meeting.host_id,
            "topic": meeting.topic,
            "start_time": _stamp(meeting.start),
            "timezone": meeting.timezone,
            "recording_files": [
                {
                    "id": id,
                    "file_type": kind,
                    "status": "completed",
                    "recording_start": _stamp(start),
                    "download_url": f"{self.url}/rec/download/{id}",
                }
                for id, kind, start in files
            ],
        }

    def _page(self, request, name, rows):
        size = int(request.query.get("page_size", 30))
        if size > 300:
            raise Reply(400, {"code": 300, "message": "Invalid page_size."})
        first = int(request.query.get("next_page_token", "from-0").removeprefix("from-"))
        end = first + min(size, self.largest_page)
        return {name: rows[first:end], "next_page_token": f"from-{end}" if end < len(rows) else ""}

    routes = (
        ("POST", "/oauth/token", _token),
        ("GET", "/v2/accounts/me/recordings", _list),
        ("GET", "/v2/meetings/([^/]+)/recordings", _recordings),
        ("GET", "/v2/past_meetings/([^/]+)/participants", _participants),
        ("GET", "/v2/users/([^/]+)", _user),
        ("GET", "/rec/download/([^/]+)", _download),
        ("GET", "/file/([^/]+)", _file),
    )


def _stamp(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
