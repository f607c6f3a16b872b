from typing import Any

from django.utils.translation import gettext, override
from django_stubs_ext import StrOrPromise

from core.values import Phrase

# Parameters that hold a `term`. Any other may be a person's words, and is never translated.
TERMS = {"mode", "role", "type"}


def term(label: StrOrPromise) -> str:
    """A label as a phrase stores it: in English, for `say` to translate for each reader."""
    with override(None):
        return str(label)


def say(phrase: Phrase | dict[str, Any] | None) -> str:
    """A phrase, or its stored form, in the active language."""
    if not phrase:
        return ""
    phrase = Phrase.model_validate(phrase)
    terms = {name: gettext(value) for name, value in phrase.params.items() if name in TERMS}
    return gettext(phrase.template) % (phrase.params | terms)
