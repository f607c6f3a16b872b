"""Changes to the team's guidance, redaction and retention."""

from typing import Any
from urllib.parse import urlsplit

from django.db import transaction

from core import audit
from core.access import require
from core.errors import Invalid
from core.models import Role, User
from core.values import Phrase, phrase
from extraction.call import Call, Turn
from extraction.models import ExtractionOptions
from extraction.providers import ModelHalted, ModelSettings, probe

LONGEST_RETENTION_DAYS = 36_500
PROBE_SECONDS = 60


@transaction.atomic
def change(*, actor: User, **changes: Any) -> ExtractionOptions:
    """The audit log says what changed, but never the terms, which are secret by their nature."""
    require(actor, Role.ADMIN)
    options = ExtractionOptions.objects.select_for_update().filter(pk=1).first() or ExtractionOptions(pk=1)
    changed = [name for name, value in changes.items() if getattr(options, name) != value]
    if not changed:
        return options
    for name in changed:
        setattr(options, name, changes[name])
    if options.retention_days is not None and not 1 <= options.retention_days <= LONGEST_RETENTION_DAYS:
        raise Invalid(phrase("Keep calls for 1 to %(most)s days.", most=f"{LONGEST_RETENTION_DAYS:,}"))
    if "guidance" in changed:
        _check_room(options)
    options._history_user = actor  # type: ignore[attr-defined]
    options.save()
    for name in changed:
        audit.record("extraction.options_changed", _summary(options, name), actor=actor, subject=options)
    return options


def probe_briefly(model: ModelSettings) -> str:
    """For a person who is waiting: a call's timeout is minutes long."""
    return probe(model.model_copy(update={"model_timeout": min(model.model_timeout, PROBE_SECONDS)}))


def server_of(model: ModelSettings) -> str:
    """Where call text goes, without the password or key that a base URL can hold."""
    return urlsplit(model.base_url).netloc.rpartition("@")[2]


def _check_room(options: ExtractionOptions) -> None:
    """Otherwise the next call would find out, and put all the others on hold."""
    try:
        options.pipeline().requests(Call(turns=[Turn(text="Hello")]))
    except ModelHalted as error:
        raise Invalid(error.reason) from error


def _summary(options: ExtractionOptions, name: str) -> Phrase:
    match name, getattr(options, name):
        case "guidance", _:
            return phrase("Changed the guidance. The pipeline is now %(id)s", id=options.pipeline().version)
        case "redact_phones", removed:
            return (
                phrase("Began removing phone numbers")
                if removed
                else phrase("Stopped removing phone numbers")
            )
        case "redact_emails", removed:
            return (
                phrase("Began removing e-mail addresses")
                if removed
                else phrase("Stopped removing e-mail addresses")
            )
        case "retention_days", None:
            return phrase("Switched off the retention period")
        case "retention_days", days:
            return phrase("Set the retention period to %(days)s days", days=days)
    return phrase("Changed the terms to remove")
