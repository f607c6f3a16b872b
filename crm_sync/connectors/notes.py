"""The plain text that goes with a record into an outside CRM: where it came from, and its key."""

from django.utils.text import Truncator
from django.utils.translation import gettext

from crm_sync.writes import NewTask, NewTicket, Source

LONGEST_QUOTES = 10_000


def marker(key: str) -> str:
    """Closed at both ends, so that the first write's is not found in the tenth's."""
    return f"[countersign:{key}]"


def no_date_agreed() -> str:
    return gettext("No date agreed. The due date is only a reminder.")


def of_task(write: NewTask, key: str) -> str:
    waiting = write.waiting_on_owner and write.owner
    return _paragraphs(
        no_date_agreed() if write.reminder_date else "",
        gettext("Waiting on %(name)s") % {"name": write.owner} if waiting else "",
        write.description,
        *_origin(write.source, key),
    )


def of_ticket(write: NewTicket, key: str) -> str:
    facts = {gettext("Team"): write.team, gettext("Customer"): write.customer_id or ""}
    return _paragraphs(write.description, _labelled(facts), *_origin(write.source, key))


def _origin(source: Source, key: str) -> list[str]:
    quotes = Truncator("\n".join(f"“{quote}”" for quote in source.quotes)).chars(LONGEST_QUOTES)
    facts = {
        gettext("Call"): source.call_id,
        gettext("Pipeline version"): source.pipeline_version,
        gettext("Evidence"): source.link,
    }
    return [quotes, _labelled(facts), marker(key)]


def _labelled(facts: dict[str, str]) -> str:
    return "\n".join(f"{label}: {value}" for label, value in facts.items() if value)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
