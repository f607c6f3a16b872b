from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Literal

from crm_sync.connectors.records import (
    Check,
    Found,
    Receipt,
    RemoteDeal,
    RemotePerson,
    RemotePipeline,
    RemoteRecord,
    RemoteTask,
)
from crm_sync.settings import CrmSettings
from crm_sync.writes import DEAL_FIELDS, DealField, NewTask, NewTicket

Creation = Literal["new_task", "new_ticket"]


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

    def previous(self, deal: RemoteDeal, field: DealField) -> RemoteDeal | None:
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
    def update_task(self, task: RemoteTask, changes: Mapping[str, Any]) -> None:
        """Set some of the `TaskFields` of the task as it was just read."""

    @abstractmethod
    def cancel_task(self, task: RemoteTask) -> None: ...

    @abstractmethod
    def create_ticket(self, write: NewTicket, key: str) -> Receipt: ...

    @abstractmethod
    def find_tickets(self, write: NewTicket, key: str, since: datetime) -> Found: ...
