from typing import Literal

from pydantic import AnyHttpUrl, SecretStr

from core.environment import Environment


class CrmSettings(Environment):
    crm: Literal["builtin", "hubspot", "salesforce", "bottlecrm"] = "builtin"
    crm_url: AnyHttpUrl | None = None
    crm_token: SecretStr | None = None
