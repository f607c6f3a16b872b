"""What the product's users and the CRM say of an address."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db.models.functions import Lower
from django.utils import timezone

from core.models import User
from crm_sync.models import Contact, Owner
from extraction.readers.limits import MAX_NAME


def names_of(addresses: Iterable[str]) -> dict[str, str]:
    wanted = {address.lower() for address in addresses}
    if not wanted:
        return {}
    users = User.objects.alias(lowered=Lower("email")).filter(lowered__in=wanted)
    pairs = [
        *((user.address, user.get_full_name()) for user in users),
        *Contact.objects.current().filter(email__in=wanted).values_list("email", "name"),
        *Owner.objects.current().filter(email__in=wanted).values_list("email", "name"),
    ]
    return {address: name[:MAX_NAME] for address, name in pairs if name and name.lower() != address}


def where_hosted(moment: datetime, host: str, zones: Iterable[str] = ()) -> datetime:
    """A call's start on its host's clock, because "tomorrow" counts from the day there.

    `zones` are what the source says, best first. UTC is often no more than its default.
    """
    names = [*(name for name in zones if name != "UTC"), *_zones_of(host)]
    zone = next(filter(None, map(_zone, names)), None)
    if zone is None and moment.utcoffset():
        return moment
    return moment.astimezone(zone or timezone.get_default_timezone())


def _zones_of(address: str) -> list[str]:
    if not address:
        return []
    return [
        *User.objects.filter(email__iexact=address).values_list("time_zone", flat=True),
        *Owner.objects.current().filter(email=address.lower()).values_list("time_zone", flat=True),
    ]


def _zone(name: str) -> tzinfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name)
    return None
