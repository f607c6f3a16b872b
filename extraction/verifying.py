"""The JSON of `verify`, for the command, the API and `extract`."""

import json
from typing import Any

from pydantic import ValidationError

from core.errors import Invalid
from core.values import Value, phrase
from extraction.call import Call
from extraction.checks import verify
from extraction.uploads import explained
from extraction.verdicts import Verification


class _Line(Value):
    id: Any = None
    call: Call
    response: Any


def verify_line(data: bytes) -> dict[str, Any]:
    try:
        parsed = json.loads(data.rstrip(b"\r\n"))
    except UnicodeDecodeError:
        raise Invalid(phrase("This is not UTF-8 text. Save it as UTF-8.")) from None
    except (ValueError, RecursionError) as error:
        raise Invalid(phrase("This is not JSON: %(error)s", error=error)) from None
    if not isinstance(parsed, dict):
        raise Invalid(phrase("This must be an object with “call” and “response”."))
    try:
        line = _Line.model_validate(parsed)
    except ValidationError as error:
        raise explained(error) from None
    return as_json(line.id, verify(line.call, line.response))


def as_json(line_id: object, verification: Verification) -> dict[str, Any]:
    private = {"actions": {"__all__": {"findings": {"__all__": {"phrase"}}}}}
    return {"id": line_id, **verification.model_dump(mode="json", exclude=private)}
