from core.models.jobs import Heartbeat, Hold, Job
from core.models.records import AppendOnly, AuditEvent, Erasable, Singleton
from core.models.users import ApiToken, Role, User

__all__ = [
    "ApiToken",
    "AppendOnly",
    "AuditEvent",
    "Erasable",
    "Heartbeat",
    "Hold",
    "Job",
    "Role",
    "Singleton",
    "User",
]
