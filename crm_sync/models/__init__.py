from crm_sync.models.builtin import CrmTask, LoggedMail, Ticket
from crm_sync.models.directory import Company, Contact, Deal, Owner, OwnerAlias, Pipeline, Stage
from crm_sync.models.options import CrmOptions, SyncState
from crm_sync.models.outbox import Delivery, DeliveryAttempt, DeliveryState, Task
from crm_sync.models.webhooks import Endpoint, Webhook

__all__ = [
    "Company",
    "Contact",
    "CrmOptions",
    "CrmTask",
    "Deal",
    "Delivery",
    "DeliveryAttempt",
    "DeliveryState",
    "Endpoint",
    "LoggedMail",
    "Owner",
    "OwnerAlias",
    "Pipeline",
    "Stage",
    "SyncState",
    "Task",
    "Ticket",
    "Webhook",
]
