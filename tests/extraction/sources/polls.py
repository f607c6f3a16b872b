"""Running the sources' jobs, as a worker would over time."""

from django.utils import timezone

from core import jobs
from core.models import Job
from extraction.models import Source
from extraction.sources import health, polling
from extraction.sources.settings import SourceSettings
from tests.review.factories import MAYA, PROMISE, TOM

TALK = [(TOM, "Our auditors asked about your controls."), (MAYA, PROMISE), (TOM, "Great, thanks.")]


def connect(settings, *services, **options):
    for service in services:
        options = service.options() | options
    settings.SOURCES = SourceSettings(watch_settle_seconds=0, **options)


def poll():
    Source.objects.update(polled_at=None)
    polling.ask_for_due()
    jobs.run_due()


def later():
    """Every wait has passed."""
    Job.objects.filter(kind__in=[polling.FETCH, polling.HISTORY]).update(run_at=timezone.now())
    jobs.run_due()


def problems():
    """What `doctor` complains of."""
    return " ".join(str(check.detail) for check in health.checks() if not check.ok)


def people(transcript):
    return {each.label: (each.name, each.side, each.email) for each in transcript.speakers}
