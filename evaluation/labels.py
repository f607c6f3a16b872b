from django.utils.translation import gettext_lazy as _

MEASURE_LABELS = {
    "accuracy": _("Calls wholly right"),
    "action_precision": _("Action precision"),
    "action_recall": _("Action recall"),
    "owner_accuracy": _("Owner accuracy"),
    "date_accuracy": _("Date accuracy"),
    "amount_accuracy": _("Amount accuracy"),
    "evidence_quality": _("Exact quotes"),
    "abstention_precision": _("Abstention precision"),
    "duplicate_rate": _("Duplicates"),
    "invalid_json_rate": _("Invalid JSON"),
    "failure_rate": _("Failed runs"),
    "review_rate": _("Review load"),
    "wrong_automatic_rate": _("Wrong automatic approvals"),
}

DETAIL_LABELS = {
    "title": _("Title"),
    "owner": _("Owner"),
    "recipient": _("Recipient"),
    "due_date": _("Due"),
    "field": _("Field"),
    "value": _("Value"),
}

ROUTE_LABELS = {
    "refused": _("Refused"),
    "off": _("Switched off"),
    "review": _("To a person"),
    "automatic": _("Automatic"),
}
