"""What `countersign doctor` says of the model, and of the calls that wait for it."""

from collections.abc import Iterator

from django.conf import settings

from core.models import Hold
from core.values import Phrase, phrase
from crm_sync.health import Check
from extraction import batching, intake, options
from extraction.models import Transcript
from extraction.providers import ModelError


def model() -> Iterator[Check]:
    """Asks the model for a few tokens."""
    if settings.MODEL.is_offline:
        detail = phrase("The offline extractor is in use. Set COUNTERSIGN_MODEL to connect a model.")
        yield Check(name="Model", ok=True, detail=detail)
        return
    try:
        options.probe_briefly(settings.MODEL)
    except ModelError as error:
        yield Check(name="Model", ok=False, detail=error.reason)
    else:
        server = options.server_of(settings.MODEL)
        detail = phrase("%(model)s answers at %(server)s.", model=settings.MODEL.model, server=server)
        yield Check(name="Model", ok=True, detail=detail)


def calls() -> Iterator[Check]:
    yield from (Check(name="Calls", ok=False, detail=reason) for reason in holds())
    if failed := Transcript.objects.filter(status=Transcript.Status.FAILED).count():
        detail = phrase(
            "%(failed)s failed. See why and replay them under Calls, Dead letters.", failed=failed
        )
        yield Check(name="Calls", ok=False, detail=detail)


def holds() -> list[Phrase]:
    return [
        phrase(
            "Calls are on hold until an admin presses Resume, at the top of any page. %(reason)s",
            reason=Phrase.model_validate(hold.reason),
        )
        for hold in Hold.objects.filter(kind__in=[intake.PROCESS_CALL, batching.PACK, batching.RUN])
    ]
