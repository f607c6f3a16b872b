"""What `countersign doctor` and the admin's page say of each source. Nothing here makes a request."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone

from core.values import Phrase, phrase
from crm_sync.health import Check
from extraction.models import Recording, Source
from extraction.sources import connections, polling

State = Recording.State

MISSED_POLLS = 3
SLACK = timedelta(minutes=5)

TROUBLED = Q(state=State.FAILED) | Q(state__in=[State.DUE, State.AWAITED], error__isnull=False)


@dataclass(frozen=True)
class Standing:
    source: Source
    counts: dict[str, int]
    """Its unsettled recordings by state, and as `retrying` those whose last attempt failed."""

    @property
    def problem(self) -> Phrase | None:
        source = self.source
        if source.error:
            return Phrase.model_validate(source.error)
        allowed = MISSED_POLLS * polling.interval(source) + SLACK
        if source.polled_at and timezone.now() - source.polled_at > allowed:
            return phrase("Its polls have stopped. Is a worker running?")
        return None


def standings() -> list[Standing]:
    """A service that is configured, but was never polled, has a row that is not stored yet."""
    sources = list(connections.active().order_by("folder", "kind"))
    stored = {source.kind for source in sources}
    new = [Source(kind=kind) for kind in settings.SOURCES.services if kind not in stored]
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    unsettled = Recording.objects.filter(state__in=[State.DUE, State.AWAITED, State.FAILED])
    for source, state, count, errors in unsettled.values_list("source", "state").annotate(
        Count("pk"), Count("error")
    ):
        retrying = 0 if state == State.FAILED else errors
        counts[source].update({state: count - retrying, "retrying": retrying})
    return [Standing(source, dict(+counts[source.pk])) for source in [*new, *sources]]


def checks() -> Iterator[Check]:
    for standing in standings():
        source = standing.source
        if source.polled_at is None:
            detail = phrase("%(source)s: never polled. A running worker starts the first.", source=source)
            yield Check(name="Source", ok=False, detail=detail)
            continue
        time = f"{timezone.localtime(source.polled_at):%Y-%m-%d %H:%M}"
        detail = phrase(
            "%(source)s: last polled at %(time)s. %(problem)s",
            source=source,
            time=time,
            problem=standing.problem or "",
        )
        yield Check(name="Source", ok=not standing.problem, detail=detail)
        if troubled := standing.counts.get("failed", 0) + standing.counts.get("retrying", 0):
            latest = source.recordings.filter(TROUBLED).values_list("error", flat=True).last()
            detail = phrase(
                "%(source)s: %(count)s could not be fetched. %(reason)s See Settings, Sources.",
                source=source,
                count=troubled,
                reason=Phrase.model_validate(latest) if latest else "",
            )
            yield Check(name="Source", ok=False, detail=detail)
