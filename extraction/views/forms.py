import re
import unicodedata
from collections.abc import Callable
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import DomainNameValidator, validate_email
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from extraction.identity.sides import PUBLIC_MAIL
from extraction.readers.limits import MAX_EMAIL, MAX_NAME
from extraction.sources.managing import LONGEST_HISTORY_DAYS

MOST_ENTRIES = 2000

_ADDRESS = re.compile(r"[^\s,;、<>]*@[^\s,;、<>]*")


class ListField(forms.CharField):
    """A list, typed one entry on each line. `entries_in` takes a line as people paste it."""

    def __init__(self, entries_in: Callable[[str], list[str]], *, rows: int = 3, **options: Any) -> None:
        super().__init__(required=False, max_length=100_000, widget=forms.Textarea({"rows": rows}), **options)
        self._entries_in = entries_in

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = map(str.strip, unicodedata.normalize("NFKC", super().clean(value)).splitlines())
        entries = list(dict.fromkeys(entry for line in lines if line for entry in self._entries_in(line)))
        if len(entries) > MOST_ENTRIES:
            raise ValidationError(gettext("Give at most %(most)s.") % {"most": f"{MOST_ENTRIES:,}"})
        return entries


def _domains(line: str) -> list[str]:
    typed = filter(None, re.split(r"[\s,;、]+", line.lower()))
    domains = [re.sub(r"^(.*@|https?://)?(www\.|\*\.)?", "", each).rstrip("/.") for each in typed]
    for domain in domains:
        DomainNameValidator(message=gettext("“%(value)s” is not a mail domain."))(domain)
        if domain in PUBLIC_MAIL:
            said = gettext("Anyone can have an address at %(domain)s. Customers would count as your team.")
            raise ValidationError(said % {"domain": domain})
    return domains


def _addresses(line: str) -> list[str]:
    addresses = _ADDRESS.findall(line.lower()) or [line]
    for address in addresses:
        try:
            validate_email(address)
        except ValidationError:
            said = gettext("“%(value)s” is not an e-mail address.")
            raise ValidationError(said % {"value": address[:100]}) from None
    return addresses


def _phrase(line: str) -> list[str]:
    words = line.strip('"“”「」 ')
    if not re.search(r"\w", words) or len(words) > MAX_NAME:
        raise ValidationError(gettext("“%(value)s” cannot be looked for in a title.") % {"value": line[:100]})
    return [words]


def _zones() -> list[tuple[str, str]]:
    return [
        (name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})
    ]


class DomainsForm(forms.Form):
    domains = ListField(
        _domains,
        label=_("The company's mail domains"),
        help_text=_(
            "One on each line, such as vendor.example. Whoever has an address there, or at a subdomain, is "
            "on our team, and whoever has another is a customer. A change applies to later calls."
        ),
    )


class SkippingForm(forms.Form):
    skip_internal = forms.BooleanField(
        label=_("Skip meetings in which everyone is known to be on our team"), required=False
    )
    excluded_hosts = ListField(
        _addresses, label=_("Skip the calls of these hosts"), help_text=_("One e-mail address on each line.")
    )
    excluded_titles = ListField(
        _phrase,
        label=_("Skip calls with these words in the title"),
        help_text=_("One word or phrase on each line, such as interview, 1:1 or 面试."),
    )
    only_hosts = ListField(
        _addresses,
        label=_("Keep only the recordings of these hosts"),
        help_text=_("One e-mail address on each line. Leave it empty to keep everyone's."),
    )


class FolderForm(forms.Form):
    host = forms.EmailField(label=_("Seller's address"), max_length=MAX_EMAIL)
    host_name = forms.CharField(label=_("Their name in transcripts"), max_length=MAX_NAME, required=False)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=_zones, initial=timezone.get_current_timezone_name
    )
    folder = forms.CharField(
        label=_("Folder"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"placeholder": _("From the address")}),
    )

    def clean(self) -> None:
        if not self.cleaned_data.get("folder"):
            self.cleaned_data["folder"] = self.cleaned_data.get("host", "").partition("@")[0].lower()


class HistoryForm(forms.Form):
    days = forms.IntegerField(label=_("Days back"), min_value=1, max_value=LONGEST_HISTORY_DAYS, initial=30)
