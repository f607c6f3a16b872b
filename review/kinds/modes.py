"""What the policy page calls each mode. A package whose kinds have a mode of their own adds it here."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Mode(NamedTuple):
    label: StrOrPromise
    meaning: StrOrPromise


MODES = {
    "off": Mode(_("Off"), _("Recorded, and never written.")),
    "review": Mode(_("Review"), _("A person decides each one.")),
    "auto": Mode(_("Automatic"), _("Clean ones need no person.")),
}
