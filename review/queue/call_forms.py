"""The forms of a call's actions. They offer what is possible; each kind's `amend` has the last word."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from django import forms
from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core.forms import DateInput
from crm_sync import directory
from crm_sync.models import Contact, Deal, Owner
from review.access import may_see
from review.kinds.base import Fields
from review.kinds.call import call_of
from review.kinds.deal import FIELD_LABELS, allowed_fields
from review.kinds.follow_up import HANDLINGS
from review.kinds.task import LONGEST_CHECKLIST
from review.oversight.fields import deal_value
from review.queue.forms import ActionForm

MOST_OWNERS_OFFERED = 2000
MOST_CONTACTS_OFFERED = 200

_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Choice(forms.Select):
    def __init__(self, choices: Iterable[tuple[str, object]], *, previews: bool = False) -> None:
        super().__init__({"data-previews": previews}, list(dict(choices).items()))


def _wrapping_line() -> forms.Textarea:
    return forms.Textarea({"rows": 1, "data-one-line": True})


class _OnDealForm(ActionForm):
    deal_id = forms.CharField(required=False, widget=forms.HiddenInput({"data-previews": True}))

    @cached_property
    def deal(self) -> Deal | None:
        wanted, own = self.shown["deal_id"], self.action.deal
        if not wanted or (own and own.external_id == wanted):
            return own if wanted else None
        deal = Deal.objects.current().select_related("stage").filter(external_id=wanted).first()
        return deal if deal and may_see(self.user, deal) else None


class TaskForm(_OnDealForm):
    title = forms.CharField(label=_("Title"), max_length=200, widget=_wrapping_line())
    checklist = forms.CharField(
        label=_("Checklist"), required=False, max_length=LONGEST_CHECKLIST, widget=forms.Textarea({"rows": 3})
    )
    owner = forms.CharField(label=_("Promised by"), required=False)
    assignee_id = forms.CharField(label=_("Assigned to"), required=False)
    due_date = forms.DateField(label=_("Due date"), required=False, widget=DateInput())

    def prepare(self) -> None:
        nobody, assignee = ("", gettext("Nobody")), self.shown["assignee_id"]
        names = [*(speaker.name for speaker in call_of(self.action).speakers), self.shown["owner"]]
        self.fields["owner"].widget = Choice(
            [nobody, *((name, name) for name in names if name)], previews=True
        )
        owners = dict(directory.owner_choices(Owner.objects.current(), MOST_OWNERS_OFFERED))
        if assignee and assignee not in owners:  # Otherwise the browser would choose "Nobody" unasked.
            known = Owner.objects.filter(external_id=assignee).first()
            owners[assignee] = known.name if known else assignee
        self.fields["assignee_id"].widget = Choice([nobody, *owners.items()])

    @cached_property
    def reminder(self) -> date | None:
        """The date that the CRM gets if the task has none, where it demands one."""
        day = self.shown["reminder_date"]
        return date.fromisoformat(day) if day else directory.reminder_date(timezone.localdate())


class DealForm(_OnDealForm):
    field = forms.CharField(label=_("Field"))
    value = forms.CharField(label=_("New value"), required=False, max_length=255, widget=_wrapping_line())
    expected = forms.CharField(required=False, widget=forms.HiddenInput)

    @cached_property
    def edits(self) -> Fields:
        self.seen = self.sent.pop("expected", None)
        is_amount = self.sent.get("field", self.proposed["field"]) == "amount"
        if is_amount and _GROUPED_DIGITS.fullmatch(self.sent.get("value", "")):
            self.sent["value"] = self.sent["value"].replace(",", "")
        edits = super().edits
        if "field" in edits and "value" not in self.sent:
            edits["value"] = None
        return edits

    def prepare(self) -> None:
        field, offered = self.shown["field"], allowed_fields()
        self.offers_approval = field in offered
        choices = [(name, str(FIELD_LABELS[name])) for name in offered]
        if field not in offered:
            choices.insert(0, (field, gettext("Choose a field")))
        self.fields["field"].widget = Choice(choices, previews=True)
        self.fields["field"].widget.attrs["data-resets"] = "value"
        if field == "stage":
            self.fields["value"].widget = Choice([("", "—"), *((name, name) for name in self._stages())])
        elif field == "close_date":
            self.fields["value"].widget = DateInput()
        elif field == "amount":
            self.fields["value"].widget = forms.TextInput({"inputmode": "decimal"})
        if self.edits.keys() & {"deal_id", "field"}:
            self.initial["expected"] = self.deal.value_of(field) if self.deal and field in offered else None

    @property
    def value_now(self) -> str:
        return deal_value(self.shown["field"], self.initial["expected"])

    def clean(self) -> None:
        """Another deal or field is bound to the CRM's value at approval, which must be the one shown."""
        now = self.initial["expected"] or ""
        if self.seen is not None and self.seen.split() != now.split():
            self.add_error(None, gettext("The CRM's value is not the one that you saw. Look at it again."))

    def _stages(self) -> list[str]:
        stages = self.deal.stages() if self.deal else []
        return [
            s.name for s in stages if not s.closes or self.user.is_manager or s.name == self.shown["value"]
        ]


class FollowUpForm(ActionForm):
    address = forms.CharField(label=pgettext_lazy("mail header", "To"), required=False)
    subject = forms.CharField(label=_("Subject"), max_length=200, widget=_wrapping_line())
    body = forms.CharField(label=_("Message"), max_length=20_000, widget=forms.Textarea({"rows": 8}))
    handling = forms.CharField(label=_("On approval"), widget=Choice(HANDLINGS.items(), previews=True))

    @property
    def assignee(self) -> Owner | None:
        return Owner.objects.current().filter(external_id=self.shown["assignee_id"]).first()

    def prepare(self) -> None:
        call, self.sender = call_of(self.action), settings.DEFAULT_FROM_EMAIL
        company = call.company_id or (self.action.deal and self.action.deal.company_id)
        on_deal = Deal.contacts.through.objects.filter(deal=call.deal_id or 0).values("contact")
        related = Q(pk=call.contact_id) | Q(pk__in=on_deal) | Q(company=company or 0)
        contacts = Contact.objects.current().filter(related).order_by("name").values_list("email", "name")
        people = [*((each.email, each.name) for each in call.speakers), *contacts[:MOST_CONTACTS_OFFERED]]
        people.append((self.shown["address"], self.shown["recipient"]))
        known = [(address, f"{name} <{address}>") for address, name in people if address]
        self.fields["address"].widget = Choice([("", gettext("Choose a recipient")), *known])
