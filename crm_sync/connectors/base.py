import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal, TypeVar, cast

from core.values import phrase
from crm_sync.connectors.records import (
    Check,
    Found,
    Receipt,
    RemoteDeal,
    RemotePerson,
    RemotePipeline,
    RemoteRecord,
    RemoteTask,
    SentMail,
)
from crm_sync.settings import CrmSettings
from crm_sync.writes import DEAL_FIELDS, DealField, NewTask, NewTicket

Creation = Literal["new_task", "new_ticket"]
T = TypeVar("T")

CLOCK_MARGIN = timedelta(minutes=10)
"""Covers a search index that lags, and a clock that differs from the CRM's."""
SCHEMA_SECONDS = 600


class SchemaCache:
    """What a CRM has said of its own fields. Every process asks again now and then, and so sees a new one."""

    def __init__(self) -> None:
        self._answers: dict[str, tuple[float, object]] = {}

    def get(self, name: str, ask: Callable[[], T]) -> T:
        expiry, answer = self._answers.get(name, (0, None))
        if time.monotonic() >= expiry:
            answer = ask()
            self._answers[name] = (time.monotonic() + SCHEMA_SECONDS, answer)
        return cast(T, answer)

    def forget(self) -> None:
        self._answers.clear()


class Connector(ABC):
    """One CRM. Every method may raise a `RemoteError`, and none repeats a request that writes."""

    label: ClassVar[str]
    deal_fields: ClassVar[tuple[DealField, ...]] = DEAL_FIELDS
    demands_due_date: ClassVar[bool] = False
    syncs_changes: ClassVar[bool] = False
    """Whether the listings can leave out what has not changed `since`."""

    def __init__(self, options: CrmSettings, *, patient: bool = False) -> None:
        """A patient connector waits out rate limits and passing failures. It is for reading only."""
        self.options = options
        self.schema = SchemaCache()

    @abstractmethod
    def checks(self) -> Iterator[Check]:
        """Try the connection, and name each scope or field that is missing."""

    @abstractmethod
    def owners(self) -> Iterable[RemotePerson]: ...

    @abstractmethod
    def pipelines(self) -> Iterable[RemotePipeline]: ...

    @abstractmethod
    def companies(self, since: datetime | None) -> Iterable[RemoteRecord]: ...

    @abstractmethod
    def contacts(self, since: datetime | None) -> Iterable[RemotePerson]: ...

    @abstractmethod
    def deals(self, since: datetime | None) -> Iterable[RemoteDeal]: ...

    @abstractmethod
    def read_deal(self, id: str) -> RemoteDeal:
        """Raises `Missing` for a deleted deal."""

    @abstractmethod
    def update_deal(
        self, deal: RemoteDeal, field: DealField, value: str | None, side_values: Mapping[str, Any]
    ) -> None:
        """Set one field of the deal as it was just read. A stage is given by its id."""

    def previous_deal(self, deal: RemoteDeal, field: DealField) -> RemoteDeal | None:
        """The deal before an API write gave the field its present value, if the CRM keeps a history."""
        return None

    def enforces_key(self, kind: Creation) -> bool:
        """Whether the CRM itself refuses a second record with the same key."""
        return False

    @abstractmethod
    def create_task(self, write: NewTask, key: str) -> Receipt: ...

    @abstractmethod
    def find_tasks(self, write: NewTask, key: str, since: datetime) -> Found:
        """`since` is when the first request began."""

    @abstractmethod
    def read_tasks(self, ids: Sequence[str]) -> Iterable[RemoteTask]:
        """Those of the tasks that still exist."""

    def read_task(self, id: str) -> RemoteTask:
        return next(iter(self.read_tasks([id])), RemoteTask.deleted(id))

    @abstractmethod
    def update_task(self, task: RemoteTask, changes: Mapping[str, Any], *, is_reminder: bool = False) -> None:
        """Set some of the `TaskFields` of the task as it was just read. A reminder is no agreed date."""

    def previous_task(self, task: RemoteTask, names: Sequence[str]) -> RemoteTask | None:
        """Like `previous_deal`, for these of the `TaskFields`."""
        return None

    @abstractmethod
    def cancel_task(self, task: RemoteTask) -> None: ...

    @abstractmethod
    def create_ticket(self, write: NewTicket, key: str) -> Receipt: ...

    @abstractmethod
    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found: ...

    @abstractmethod
    def log_mail(self, mail: SentMail) -> None: ...

    @abstractmethod
    def has_logged(self, mail: SentMail) -> bool: ...


def key_check(crm: Connector, kind: Creation, field: str) -> Check:
    """The field is optional, so its absence is advice and no failure."""
    if crm.enforces_key(kind):
        detail = phrase("The unique field %(field)s makes a second copy impossible.", field=field)
    else:
        detail = phrase("Optional: add the unique field %(field)s, and a retry needs no wait.", field=field)
    return Check(name="Tasks" if kind == "new_task" else "Tickets", ok=True, detail=detail)
