from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from core.errors import Conflict, Invalid
from core.i18n import say


@contextmanager
def refusal_shown_in(form: BaseForm) -> Iterator[None]:
    """A state change that is turned down becomes the form's error, so that what was typed is kept."""
    try:
        yield
    except (Invalid, Conflict) as error:
        form.add_error(None, say(error.reason))
