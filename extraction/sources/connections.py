from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.db.models import QuerySet

from extraction.models import Source
from extraction.sources.base import Connection
from extraction.sources.fireflies import Fireflies
from extraction.sources.folder import Folder
from extraction.sources.gong import Gong
from extraction.sources.settings import SourceSettings
from extraction.sources.zoom import Zoom

SERVICES: dict[str, Callable[[SourceSettings], Connection]] = {
    "zoom": Zoom,
    "gong": Gong,
    "fireflies": Fireflies,
}


def active() -> QuerySet[Source]:
    """A service whose credentials were taken away keeps its cursor, for when they come back."""
    return Source.objects.filter(kind__in=[*settings.SOURCES.services, Source.Kind.FOLDER])


def to(source: Source) -> Connection:
    return Folder(source) if source.is_folder else _service(source.kind, settings.SOURCES)


@lru_cache(maxsize=len(SERVICES))
def _service(kind: str, configured: SourceSettings) -> Connection:
    """Shared by all jobs, so that they share a token and know of a rate limit."""
    return SERVICES[kind](configured)
