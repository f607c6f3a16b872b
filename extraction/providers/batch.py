"""OpenAI's Batch API: half the price, answered within a day. The caller keeps all state.

Store a tag, then `submit` under it. If no reply comes, `find` the tag before submitting again, as creating
a batch is not idempotent. `poll` until it is finished, store its `results`, then `discard` its files.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import openai
from pydantic import BaseModel

from core.values import Value, phrase
from extraction.providers import errors, openai_chat
from extraction.providers.errors import ModelError, ModelRejected, ModelUnavailable
from extraction.providers.exchange import Completion, Json, Request
from extraction.providers.openai_client import client_for, sorted_errors
from extraction.providers.settings import ModelSettings

# Far below OpenAI's 50,000 requests and 200 MB, since a batch is held in memory.
MOST_REQUESTS = 500
MOST_BYTES = 100_000_000
# A small account may have only 2 million tokens waiting, and a larger batch would fail every time.
GROUP_BYTES = 6_000_000

_ENDPOINT: Literal["/v1/chat/completions"] = "/v1/chat/completions"
_TAG = "countersign_tag"
_KEEP_SECONDS = 7 * 24 * 3600
_CLOCK_SKEW = timedelta(hours=1)
_UNFINISHED = {"batch_expired", "batch_cancelled"}


class Batch(Value):
    id: str
    status: str
    """OpenAI's word, such as `in_progress`, `completed`, `failed`, `expired` or `cancelled`."""
    total: int = 0
    done: int = 0
    input_file: str
    result_files: list[str] = []
    error_code: str | None = None

    @property
    def is_finished(self) -> bool:
        return self.status in {"completed", "failed", "expired", "cancelled"}


@dataclass(frozen=True)
class Result:
    """`expired` was never run; `missing` is in no file. The error's class says whether to ask again."""

    status: Literal["answered", "failed", "expired", "missing"]
    completion: Completion | None = None
    error: ModelError | None = None


class _Response(BaseModel):
    status_code: int
    body: object = None


class _Line(BaseModel):
    custom_id: str
    response: _Response | None = None
    error: Json | None = None


class Batches:
    """Each method raises `ModelUnavailable`, `ModelRejected` or `ModelHalted`, and none retries."""

    def __init__(self, settings: ModelSettings) -> None:
        if settings.provider != "openai":
            raise ModelRejected(phrase("Batches need an OpenAI model. Set COUNTERSIGN_MODEL to openai:NAME."))
        self._settings = settings
        self._client = client_for(settings)

    def groups(self, calls: Iterable[Mapping[str, Request]]) -> Iterator[dict[str, Request]]:
        """Packs each call's requests, by id, into groups for `submit`. A call stays in one group."""
        group: dict[str, Request] = {}
        used = 0
        for requests in calls:
            size = len(self._file(requests))
            if group and (len(group) + len(requests) > MOST_REQUESTS or used + size > GROUP_BYTES):
                yield group
                group, used = {}, 0
            group |= requests
            used += size
        if group:
            yield group

    def submit(self, tag: str, requests: Mapping[str, Request]) -> Batch:
        content = self._file(requests)
        if not 0 < len(requests) <= MOST_REQUESTS or len(content) > MOST_BYTES:
            limits = {"requests": MOST_REQUESTS, "size": MOST_BYTES // 1_000_000}
            raise ModelRejected(
                phrase("A batch holds 1 to %(requests)s requests, up to %(size)s MB.", **limits)
            )
        # The files hold call text, so they expire even if nobody comes back to discard them.
        with sorted_errors():
            try:
                file = self._client.files.create(
                    file=("requests.jsonl", content),
                    purpose="batch",
                    expires_after={"anchor": "created_at", "seconds": _KEEP_SECONDS},
                )
            except openai.NotFoundError:
                raise ModelRejected(phrase("This server has no Batch API. Import without --batch.")) from None
            created = self._client.batches.create(
                input_file_id=file.id,
                endpoint=_ENDPOINT,
                completion_window="24h",
                metadata={_TAG: tag},
                output_expires_after={"anchor": "created_at", "seconds": _KEEP_SECONDS},
            )
            return _batch(created)

    def find(self, tag: str, since: datetime | None = None) -> Batch | None:
        """The batch with this tag. `since`, when the tag was stored, saves reading the older ones."""
        oldest = (since - _CLOCK_SKEW).timestamp() if since else 0
        with sorted_errors():
            for batch in self._client.batches.list(limit=100):  # Newest first, page by page.
                if (batch.metadata or {}).get(_TAG) == tag:
                    return _batch(batch)
                if batch.created_at < oldest:
                    break
        return None

    def poll(self, batch_id: str) -> Batch:
        with sorted_errors():
            try:
                return _batch(self._client.batches.retrieve(batch_id))
            except openai.NotFoundError:
                reason = phrase("OpenAI does not know this batch. Is the key for another project?")
                raise ModelRejected(reason) from None

    def results(self, batch: Batch, ids: Collection[str]) -> dict[str, Result]:
        """One for each id. An expired or cancelled batch still has the answers that it finished."""
        if not batch.is_finished:
            raise ValueError("The batch is still running.")
        found: dict[str, Result] = {}
        for line in self._lines(batch):
            if line.custom_id not in found or found[line.custom_id].completion is None:
                found[line.custom_id] = self._result(line)
        return {custom_id: found.get(custom_id) or _absent(batch) for custom_id in ids}

    def discard(self, batch: Batch) -> None:
        """Deletes a finished batch's files at OpenAI."""
        for file_id in [batch.input_file, *batch.result_files]:
            with sorted_errors(), suppress(openai.NotFoundError):
                self._client.files.delete(file_id)

    def _file(self, requests: Mapping[str, Request]) -> bytes:
        lines = (
            {"custom_id": custom_id, "method": "POST", "url": _ENDPOINT, "body": self._body(request)}
            for custom_id, request in requests.items()
        )
        return "".join(json.dumps(line) + "\n" for line in lines).encode()

    def _body(self, request: Request) -> Json:
        return openai_chat.parameters(self._settings, request) | self._settings.model_extra_body

    def _lines(self, batch: Batch) -> Iterator[_Line]:
        """A file that has expired or a line that cannot be read leaves its items missing, and no others."""
        for file_id in batch.result_files:
            content = b""
            with sorted_errors(), suppress(openai.NotFoundError):
                content = self._client.files.content(file_id).content
            for line in content.splitlines():
                with suppress(ValueError):
                    yield _Line.model_validate(json.loads(line))

    def _result(self, line: _Line) -> Result:
        if line.error and line.error.get("code") in _UNFINISHED:
            reason = phrase("The batch ended before it reached this call.")
            return Result("expired", error=ModelUnavailable(reason))
        if line.response is None:
            return Result("failed", error=errors.refusal(500, line.error))
        if line.response.status_code != 200:
            return Result("failed", error=errors.refusal(line.response.status_code, line.response.body))
        try:
            with sorted_errors():
                completion = openai_chat.read(self._settings, line.response.body)
        except ModelError as error:
            return Result("failed", error=error)
        return Result("answered", completion.model_copy(update={"batched": True}))


def _batch(batch: openai.types.Batch) -> Batch:
    counts = batch.request_counts
    problems = (batch.errors.data if batch.errors else None) or []
    return Batch(
        id=batch.id,
        status=batch.status,
        total=counts.total if counts else 0,
        done=counts.completed + counts.failed if counts else 0,
        input_file=batch.input_file_id,
        result_files=list(filter(None, [batch.output_file_id, batch.error_file_id])),
        error_code=problems[0].code if problems else None,
    )


def _absent(batch: Batch) -> Result:
    if batch.status == "failed" and batch.error_code == "token_limit_exceeded":
        reason = phrase("The account has too many tokens waiting in batches.")
        return Result("failed", error=ModelUnavailable(reason))
    if batch.status == "failed":
        return Result("failed", error=errors.refusal(400, {"code": batch.error_code}))
    return Result("missing", error=ModelUnavailable(phrase("The batch's results leave out this call.")))
