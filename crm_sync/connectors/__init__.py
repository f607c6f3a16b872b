"""A file for each CRM, and one line below."""

from functools import lru_cache

from django.conf import settings

from crm_sync.connectors.base import Connector
from crm_sync.connectors.bottlecrm import BottleCrm
from crm_sync.connectors.builtin import Builtin
from crm_sync.connectors.hubspot import HubSpot
from crm_sync.connectors.salesforce import Salesforce
from crm_sync.settings import CrmSettings

CONNECTORS: dict[str, type[Connector]] = {
    "builtin": Builtin,
    "hubspot": HubSpot,
    "salesforce": Salesforce,
    "bottlecrm": BottleCrm,
}


def configured() -> type[Connector]:
    return CONNECTORS[settings.CRM.crm]


def is_builtin() -> bool:
    return configured() is Builtin


def connect(*, patient: bool = False) -> Connector:
    """The configured CRM. Threads share it, and with it connections, tokens and rate limits."""
    return _connect(settings.CRM, patient)


@lru_cache(maxsize=2)
def _connect(options: CrmSettings, patient: bool) -> Connector:
    return CONNECTORS[options.crm](options, patient=patient)
