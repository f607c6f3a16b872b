"""From a file to stored calls, with a result for each, so that one bad file never stops the rest."""

from dataclasses import dataclass
from typing import IO, Literal

from core.models import User
from core.values import Explained, Phrase
from extraction import batching, intake, uploads
from extraction.call import Call
from extraction.models import Transcript


@dataclass(frozen=True)
class Result:
    name: str
    outcome: Literal["new", "revised", "known", "refused"] = "refused"
    transcript: Transcript | None = None
    refusal: Phrase | None = None


def import_file(
    file: IO[bytes],
    *,
    name: str,
    given: uploads.Given,
    actor: User | None,
    backlog: bool = False,
    batch: bool = False,
) -> list[Result]:
    """A result for each call in the file, or one that says why it cannot be read."""
    try:
        calls = uploads.read_all(file, name=name, given=given)
    except Explained as error:
        return [Result(name, refusal=error.reason)]
    return [_import(call, name, given.host, actor, backlog, batch) for call in calls]


def _import(call: Call, name: str, host: str, actor: User | None, backlog: bool, batch: bool) -> Result:
    try:
        receipt = (
            batching.submit(call, actor=actor, host=host)
            if batch
            else intake.submit(call, actor=actor, backlog=backlog, host=host)
        )
    except Explained as error:
        return Result(name, refusal=error.reason)
    return Result(name, receipt.outcome, receipt.transcript)
