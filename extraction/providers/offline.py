"""The offline extractor as a provider. Its prompt is the call itself, as JSON."""

from pydantic import ValidationError

from core.values import phrase
from extraction.call import Call
from extraction.providers.errors import ModelRejected
from extraction.providers.exchange import Completion, Message, Request


def request_for(call: Call) -> Request:
    return Request(messages=[Message(role="user", text=call.model_dump_json())])


def complete(request: Request) -> Completion:
    try:
        call = Call.model_validate_json(request.messages[-1].text)
    except ValidationError:
        raise ModelRejected(
            phrase("The offline extractor only reads calls. Set COUNTERSIGN_MODEL.")
        ) from None
    from extraction.offline import propose  # Its rules are compiled on import, and idle beside a model.

    return Completion(text=propose(call))
