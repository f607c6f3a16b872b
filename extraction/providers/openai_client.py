"""The connection that chat completions, responses and batches share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import openai

from extraction.providers import errors
from extraction.providers.settings import ModelSettings


def client_for(settings: ModelSettings) -> openai.OpenAI:
    # The SDK insists on a key, which a local server ignores.
    return _client(settings.base_url, settings.api_key or "none", settings.model_timeout)


@cache
def _client(base_url: str, api_key: str, timeout: float) -> openai.OpenAI:
    limits = openai.Timeout(timeout, connect=min(timeout, 10))
    return openai.OpenAI(
        base_url=base_url, api_key=api_key, timeout=limits, max_retries=0, http_client=_pool()
    )


@cache
def _pool() -> openai.DefaultHttpxClient:
    return openai.DefaultHttpxClient()  # One for all clients: each would load the CA certificates again.


@contextmanager
def sorted_errors() -> Iterator[None]:
    # `from None`: the SDK's message would carry the server's into a logged traceback.
    try:
        yield
    except openai.APIStatusError as error:
        raise errors.refusal(error.status_code, error.body, error.response.headers) from None
    except openai.APIConnectionError as error:
        raise errors.unreachable(timed_out=isinstance(error, openai.APITimeoutError)) from None
    except (openai.APIResponseValidationError, ValueError):
        raise errors.unreadable() from None
