"""Text messages, through Twilio's Messages API. It takes no key, so a lost answer is left to a person."""

from functools import lru_cache

from django.conf import settings

from core.values import phrase
from crm_sync.connectors.records import Check
from crm_sync.errors import Refused, RemoteError
from crm_sync.http import Api
from crm_sync.settings import CrmSettings
from crm_sync.writes import Sms


def is_configured() -> bool:
    return bool(settings.CRM.twilio_account_sid)


def send(write: Sms) -> str:
    """The message's id at Twilio."""
    form = {"To": write.to, "From": settings.CRM.twilio_from, "Body": write.body}
    path = f"{settings.CRM.twilio_account_sid}/Messages.json"
    return str(_api(settings.CRM)("POST", path, data=form)["sid"])


def check() -> Check:
    try:
        _api(settings.CRM)("GET", f"{settings.CRM.twilio_account_sid}.json")
    except RemoteError as error:
        return Check(name="SMS", ok=False, detail=error.reason)
    return Check(name="SMS", ok=True, detail=phrase("Twilio accepts the credentials."))


@lru_cache(maxsize=1)
def _api(options: CrmSettings) -> Api:
    if not options.twilio_account_sid or not options.twilio_auth_token:
        raise Refused(phrase("SMS is not set up."))

    return Api(
        "Twilio",
        base_url=f"{str(options.twilio_url).rstrip('/')}/2010-04-01/Accounts/",
        auth=(options.twilio_account_sid, options.twilio_auth_token.get_secret_value()),
        timeout=options.crm_timeout_seconds,
    )
