from crm_sync.models.directory import Company, Contact, Deal, Owner, OwnerAlias, Pipeline, Stage
from crm_sync.models.outbox import Delivery, DeliveryAttempt, Task

__all__ = [
    "Company",
    "Contact",
    "Deal",
    "Delivery",
    "DeliveryAttempt",
    "Owner",
    "OwnerAlias",
    "Pipeline",
    "Stage",
    "Task",
]
