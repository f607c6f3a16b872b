"""The forms on the queue's cards for a ticket and a notification."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core.errors import Invalid
from crm_sync.models import Ticket
from review.queue.forms import ActionForm
from support import kinds
from support.models import SupportOptions

CHANNELS = {"email": _("E-mail"), "sms": _("SMS")}


class TicketForm(ActionForm):
    title = forms.CharField(
        label=_("Title"), max_length=kinds.LONGEST_TITLE, widget=forms.Textarea({"rows": 1})
    )
    priority = forms.ChoiceField(label=_("Priority"), choices=Ticket.Priority.choices)
    assigned_team = forms.ChoiceField(label=_("Team"))
    description = forms.CharField(
        label=_("Description"), max_length=kinds.LONGEST_DESCRIPTION, widget=forms.Textarea({"rows": 6})
    )

    def prepare(self) -> None:
        _offer(self, "assigned_team", ((team.name, team.name) for team in SupportOptions.load().teams))


class NotificationForm(ActionForm):
    recipient = forms.ChoiceField(
        label=pgettext_lazy("mail header", "To"), widget=forms.Select({"data-previews": True})
    )
    channel = forms.ChoiceField(label=_("Channel"), widget=forms.Select({"data-previews": True}))
    subject = forms.CharField(label=_("Subject"), max_length=kinds.LONGEST_TITLE)
    message = forms.CharField(
        label=_("Message"), max_length=kinds.LONGEST_NOTIFICATION, widget=forms.Textarea({"rows": 6})
    )

    def prepare(self) -> None:
        teams = [(team.name, team.name) for team in SupportOptions.load().teams]
        _offer(self, "recipient", [(kinds.CUSTOMER, gettext("The customer")), *teams])
        _offer(self, "channel", ((name, str(CHANNELS[name])) for name in kinds.channels()))

    @property
    def address(self) -> str | None:
        """None where the chosen recipient has none, and `shown` therefore still holds the proposed one."""
        try:
            return str(self.action.kind.amend(self.action, self.proposed, self.edits, self.user)["address"])
        except Invalid:
            return None


def _offer(form: ActionForm, name: str, choices: Iterable[tuple[str, str]]) -> None:
    """What was proposed stays on offer, even if the set-up has changed since."""
    field, offered = form.fields[name], dict(choices)
    assert isinstance(field, forms.ChoiceField)
    offered.setdefault(form.proposed[name], form.proposed[name])
    field.choices = list(offered.items())
