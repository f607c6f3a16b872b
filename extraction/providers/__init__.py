"""Language models behind one operation: `provider_for(settings).complete(request)`."""

from extraction.providers.errors import ModelError, ModelHalted, ModelRejected, ModelUnavailable
from extraction.providers.exchange import Completion, Message, Provider, Request, Tool, ToolCall
from extraction.providers.prices import cost_of
from extraction.providers.routing import probe, provider_for
from extraction.providers.schema import strict_schema
from extraction.providers.settings import ModelSettings

__all__ = [
    "Completion",
    "Message",
    "ModelError",
    "ModelHalted",
    "ModelRejected",
    "ModelSettings",
    "ModelUnavailable",
    "Provider",
    "Request",
    "Tool",
    "ToolCall",
    "cost_of",
    "probe",
    "provider_for",
    "strict_schema",
]
