from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.core.management import CommandError

from config import health
from core import commands
from core.values import phrase
from crm_sync import health as crm_health
from crm_sync import mail
from crm_sync.health import Check
from extraction import health as extraction_health
from extraction.sources import health as sources_health

# To have another part examined, add a function that gives its lines.
PARTS: list[Callable[[], Iterable[Check]]] = [
    health.broker,
    health.workers,
    extraction_health.model,
    extraction_health.calls,
    sources_health.checks,
    crm_health.checks,
]

# For problems whose own words come from a server, and name no setting.
WHERE_TO_LOOK = {
    "Model": "Check COUNTERSIGN_MODEL, its key and its base URL.",
    "CRM": "Check COUNTERSIGN_CRM_URL and the CRM's credentials.",
    "Mail": "Check EMAIL_URL.",
}


class Command(commands.Command):
    help = "Check the database, broker, workers, model, CRM and mail. Exits with 1 if there is a problem."

    def handle(self, **options: Any) -> None:
        problems = 0
        for check in _examination():
            problems += not check.ok
            verdict = self.style.SUCCESS("ok     ") if check.ok else self.style.ERROR("PROBLEM")
            advice = "" if check.ok else WHERE_TO_LOOK.get(check.name, "")
            words = f"{check.detail} {advice}".split()
            self.stdout.write(f"{verdict}  {check.name:<9} {' '.join(words)}")
            self.stdout.flush()
        if problems:
            raise CommandError(f"Problems to mend: {problems}.")


def _examination() -> Iterator[Check]:
    yield (database := health.database())
    if database.ok:
        for part in PARTS:
            yield from part()
    else:
        yield from [*health.broker(), *extraction_health.model(), mail.check()]
        yield Check(name="The rest", ok=False, detail=phrase("Not checked. Mend the database first."))
