"""A short name for each finding, for a row or a filter. The card has the whole sentence."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from extraction.verdicts import FindingCode

FINDING_LABELS: dict[FindingCode, StrOrPromise] = {
    "no_commitment": _("No commitment"),
    "hedged": _("Hedged"),
    "conditional": _("Conditional"),
    "negated": _("Negated"),
    "retracted": _("Taken back"),
    "already_done": _("Already done"),
    "reported": _("Hearsay"),
    "gap": _("Gap in the recording"),
    "instruction": _("Aimed at the software"),
    "inexact_quote": _("Inexact quote"),
    "title_unsupported": _("Wording in doubt"),
    "owner_unsupported": _("Owner in doubt"),
    "date_unsupported": _("Date in doubt"),
    "date_vague": _("Vague date"),
    "date_ambiguous": _("Ambiguous date"),
    "date_past": _("Past date"),
    "value_unsupported": _("Value in doubt"),
    "closes_deal": _("Closes the deal"),
    "recipient_unsupported": _("Recipient in doubt"),
    "duplicate": _("Duplicate"),
    "contradicted": _("Contradicted"),
    "contract": _("Malformed"),
    "quote_not_found": _("Quote not found"),
}
