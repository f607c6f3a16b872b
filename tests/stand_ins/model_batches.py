"""OpenAI's Files and Batch routes. A batch waits until the test calls `finish` or `fail`."""

import json
import time
import uuid
from collections import deque
from email import policy
from email.parser import BytesParser
from urllib.parse import parse_qs, urlsplit

from tests.stand_ins.model_script import Fail, Hang, Raw
from tests.stand_ins.model_wires import error

_NOT_FOUND = error("chat", Fail(404, message="No such object."))


class BatchDesk:
    def __init__(self, complete):
        self.files = {}
        self.all = []
        """The batches, oldest first, as they go over the wire."""
        self.enabled = True
        self.page_size = 100
        self.lose_next_reply = False
        """Create the next batch, then drop the connection."""
        self.failures = deque()
        """A `Fail` here answers the next request in its place."""
        self._complete = complete

    def lines(self, batch):
        return [json.loads(line) for line in self.files[batch["input_file_id"]].splitlines()]

    def finish(self, batch=None, *, expire=(), omit=()):
        """Answers a batch (the newest by default) from the server's script, and files the lines backwards."""
        batch = batch or self.all[-1]
        answered, failed = [], []
        for line in self.lines(batch):
            result = {"id": _id("batch_req"), "custom_id": line["custom_id"], "response": None, "error": None}
            if line["custom_id"] in expire:
                failed.append(result | {"error": {"code": "batch_expired", "message": "Not run in time."}})
            elif line["custom_id"] not in omit:
                reply = self._complete("chat", line["body"])
                response = {"status_code": reply.status, "request_id": _id("req"), "body": reply.body}
                (answered if reply.status == 200 else failed).append(result | {"response": response})
        batch["status"] = "expired" if expire else "completed"
        batch["output_file_id"], batch["error_file_id"] = self._file(answered), self._file(failed)
        batch["request_counts"] |= {"completed": len(answered), "failed": len(failed)}

    def fail(self, code, batch=None):
        """Fails a whole batch, as validation does."""
        errors = {"object": "list", "data": [{"code": code, "message": "The batch failed."}]}
        (batch or self.all[-1]).update(status="failed", errors=errors)

    def answer(self, method, path, headers, content):
        if self.failures:
            return error("chat", self.failures.popleft())
        url = urlsplit(path)
        match [method, *url.path.split("/")[1:]] if self.enabled else None:
            case ["POST", "v1", "files"]:
                return self._upload(headers, content)
            case ["GET", "v1", "files", file_id, "content"] if file_id in self.files:
                return Raw(self.files[file_id].decode(), headers={"Content-Type": "application/octet-stream"})
            case ["DELETE", "v1", "files", file_id] if file_id in self.files:
                del self.files[file_id]
                return Raw({"id": file_id, "object": "file", "deleted": True})
            case ["POST", "v1", "batches"]:
                return self._create(json.loads(content))
            case ["GET", "v1", "batches"]:
                return self._list(parse_qs(url.query))
            case ["GET", "v1", "batches", batch_id]:
                return next((Raw(batch) for batch in self.all if batch["id"] == batch_id), _NOT_FOUND)
        return _NOT_FOUND

    def _file(self, lines):
        if not lines:
            return None
        file_id = _id("file")
        self.files[file_id] = "".join(
            json.dumps(line, ensure_ascii=False) + "\n" for line in lines[::-1]
        ).encode()
        return file_id

    def _upload(self, headers, content):
        head = f"Content-Type: {headers['content-type']}\r\n\r\n".encode()
        form = BytesParser(policy=policy.HTTP).parsebytes(head + content)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.iter_parts()}
        if parts["purpose"].get_payload() != "batch" or not parts["file"].get_filename().endswith(".jsonl"):
            return error("chat", Fail(400, message="Invalid file format for Batch API. Must be .jsonl"))
        file_id = _id("file")
        self.files[file_id] = parts["file"].get_payload(decode=True)
        return Raw({"id": file_id, "object": "file", "purpose": "batch", "status": "processed"})

    def _create(self, body):
        metadata = body.get("metadata") or {}
        oversized = len(metadata) > 16 or any(
            len(key) > 64 or len(text) > 512 for key, text in metadata.items()
        )
        if body["input_file_id"] not in self.files or body["completion_window"] != "24h" or oversized:
            return error("chat", Fail(400, message="Invalid batch."))
        batch = body | {"id": _id("batch"), "object": "batch", "created_at": int(time.time())}
        lines = self.lines(batch)
        batch |= {
            "status": "in_progress",
            "request_counts": {"total": len(lines), "completed": 0, "failed": 0},
        }
        self.all.append(batch)
        if len({line["custom_id"] for line in lines}) < len(lines):
            self.fail("duplicate_custom_id")
        elif any((line["method"], line["url"]) != ("POST", body["endpoint"]) for line in lines):
            self.fail("invalid_url")
        elif len({line["body"]["model"] for line in lines}) != 1:
            self.fail("mismatched_model")
        lost, self.lose_next_reply = self.lose_next_reply, False
        return Hang() if lost else Raw(batch)

    def _list(self, query):
        newest = self.all[::-1]
        if "after" in query:
            newest = newest[[batch["id"] for batch in newest].index(query["after"][0]) + 1 :]
        size = min(int(query.get("limit", [20])[0]), self.page_size)
        page = newest[:size]
        last = page[-1]["id"] if page else None
        return Raw({"object": "list", "data": page, "last_id": last, "has_more": len(newest) > size})


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"
