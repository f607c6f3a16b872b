"""What the services' APIs share: short rate limits are waited out, and no error repeats a secret."""

from collections.abc import Sequence
from typing import Any, TypeVar

import httpx2
import tenacity
from pydantic import BaseModel, ValidationError

from core.values import phrase
from crm_sync.errors import NotTaken, Refused, SignedOut, Unanswered
from crm_sync.http import Api
from extraction.sources.settings import SourceSettings, variables_of

M = TypeVar("M", bound=BaseModel)

# A limit per minute must be waited out, or a long listing would begin again at every poll and never end.
LONGEST_WAIT_SECONDS = 65


class Service(Api):
    def __init__(self, name: str, settings: SourceSettings, url: object, **client_options: Any) -> None:
        timeout = settings.source_timeout_seconds
        super().__init__(name.title(), base_url=str(url), timeout=timeout, **client_options)
        self._name = name
        self._secrets = settings.credentials(name)

    def ask(self, shape: type[M], method: str, path: str, **options: Any) -> M:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: 0 < _delay(error) <= LONGEST_WAIT_SECONDS),
            wait=lambda state: _delay(state.outcome and state.outcome.exception()),
            stop=tenacity.stop_after_attempt(3),
            reraise=True,
        )
        try:
            return shape.model_validate(retrying(self, method, path, **options))
        except ValidationError:
            reason = phrase("%(system)s answered in a form that is not known.", system=self.label)
            raise Unanswered(reason) from None

    def refusal(self, response: httpx2.Response, words: object) -> Refused:
        return super().refusal(response, self.without_secrets(str(words or "")))

    def without_secrets(self, text: str, others: Sequence[str] = ()) -> str:
        for secret in sorted(filter(None, [*self._secrets, *others]), key=len, reverse=True):
            text = text.replace(secret, "…")
        return text

    def signed_out(self) -> SignedOut:
        names = ", ".join(variables_of(self._name))
        return SignedOut(
            phrase(
                "%(system)s does not accept the credentials. Check %(names)s.", system=self.label, names=names
            )
        )


def _delay(error: object) -> float:
    return (error.after or 0) if isinstance(error, NotTaken) else 0
