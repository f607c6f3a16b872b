from typing import Any

from django.utils.translation import gettext

from core.values import Phrase


def say(phrase: Phrase | dict[str, Any] | None) -> str:
    """A phrase, or its stored form, in the active language."""
    if not phrase:
        return ""
    phrase = Phrase.model_validate(phrase)
    return gettext(phrase.template) % phrase.params
