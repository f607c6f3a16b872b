from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from crm_sync import connectors
from crm_sync.connectors.base import Connector
from crm_sync.delivery.states import Outcome
from crm_sync.models import Delivery
from crm_sync.writes import Write

W = TypeVar("W", bound=Write, covariant=True)


class Operation(ABC, Generic[W]):
    """The requests that make up one kind of write. `protocol` decides which to make, and when."""

    uses_crm: ClassVar[bool] = True
    can_be_looked_up: ClassVar[bool] = True

    def __init__(self, delivery: Delivery, write: W) -> None:
        self.delivery = delivery
        self.write = write
        self.miss_is_proof = True
        """Whether the last look-up would have found the write, had it landed."""
        self.side_values = delivery.side_values

    @property
    def crm(self) -> Connector:
        return connectors.connect()

    def is_keyed(self) -> bool:
        """Whether the receiver refuses a second copy, so that a repeat is harmless."""
        return False

    def look_up(self) -> Outcome | None:
        """The outcome, if an earlier request turns out to have landed."""
        return None

    def check(self) -> Outcome | None:
        """The outcome, if the write should not be sent."""
        return None

    @abstractmethod
    def send(self) -> Outcome: ...
