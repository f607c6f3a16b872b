"""Invented calls, which go through the real pipeline like any others."""

import json
from datetime import timedelta
from importlib.resources import files

from django.db import transaction
from django.utils import timezone

from config.demo import support
from core.errors import Conflict
from core.values import phrase
from crm_sync.models import Company, Contact
from extraction import intake
from extraction.call import Call
from extraction.models import Transcript

BETWEEN_CALLS = timedelta(hours=1)


@transaction.atomic
def load() -> None:
    samples = sorted(files(__name__).joinpath("calls").iterdir(), key=lambda file: file.name)
    calls = [json.loads(file.read_bytes()) for file in samples]
    if Transcript.objects.filter(key__in=[call["id"] for call in calls]).exists():
        return
    if Transcript.objects.exists():
        raise Conflict(
            phrase("This data folder holds real calls. Give the demo another COUNTERSIGN_DATA_DIR.")
        )
    support.load()
    for age, data in zip(range(len(calls), 0, -1), calls, strict=True):
        transcript = intake.submit(
            _aged(Call.model_validate(data), age * BETWEEN_CALLS), actor=None
        ).transcript
        if deal := transcript.deal:
            deal.company, _ = Company.objects.get_or_create(name=data["company"])
            deal.save(update_fields=["company"])
            Contact.objects.filter(deals=deal).update(company=deal.company)


def _aged(call: Call, age: timedelta) -> Call:
    """The call as if it had taken place that long ago, so that its deadlines still lie ahead."""
    assert call.started_at
    started_at = (
        (timezone.now() - age).replace(minute=0, second=0, microsecond=0).astimezone(call.started_at.tzinfo)
    )
    deal = call.opportunity
    if deal and deal.close_date:
        deal = deal.model_copy(
            update={"close_date": deal.close_date + (started_at.date() - call.started_at.date())}
        )
    return call.model_copy(update={"started_at": started_at, "opportunity": deal})
