"""For callers that wait for a model themselves, and have no job to try again for them."""

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_random_exponential,
)

from extraction.call import Call
from extraction.pipeline import Extraction, Pipeline
from extraction.providers import Completion, ModelUnavailable


def extract_with_retries(pipeline: Pipeline, call: Call) -> Extraction:
    answered: list[Completion] = []
    retrying = Retrying(
        retry=retry_if_exception_type(ModelUnavailable), stop=stop_after_attempt(4), wait=_wait, reraise=True
    )
    return retrying(pipeline.extract, call, answered, answered.append)


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return max(wait_random_exponential()(state), getattr(error, "retry_after", None) or 0)
