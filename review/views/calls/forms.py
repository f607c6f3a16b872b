import re
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core.forms import DateInput
from core.i18n import say
from core.models import User
from extraction import linking, suggestions, uploads
from extraction.call import Participant
from extraction.models import Transcript
from extraction.readers.limits import MAX_EMAIL, MAX_NAME
from extraction.speakers import Speaker
from review.views.calls.picker import RecordField, newest_deals, value_of

# Four fields each, within Django's limit of 1,000 fields in a request.
MOST_SPEAKERS_SHOWN = 200

_BETWEEN_NAMES = re.compile("[,;，；、]")


@cache
def _zones() -> list[tuple[str, str]]:
    return [
        (name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})
    ]


class WhenForm(forms.Form):
    date = forms.DateField(label=_("Date"), required=False, widget=DateInput())
    time = forms.TimeField(
        label=_("Time"), required=False, widget=forms.TimeInput({"type": "time"}, format="%H:%M")
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone of the call"), choices=_zones, initial=timezone.get_current_timezone_name
    )

    def clean_date(self) -> Any:
        day = self.cleaned_data["date"]
        if day and not date(1970, 1, 2) <= day <= timezone.localdate() + timedelta(days=2):
            raise ValidationError(gettext("No call took place on that day. Check the year and the month."))
        return day

    def clean(self) -> None:
        if self.cleaned_data.get("time") and not self.cleaned_data.get("date") and "date" not in self.errors:
            self.add_error("date", gettext("Give the date as well as the time."))

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.cleaned_data["time_zone"])

    @property
    def started_at(self) -> datetime | None:
        day = self.cleaned_data["date"]
        return datetime.combine(day, self.cleaned_data["time"] or time(), self.zone) if day else None


class AddForm(WhenForm):
    text = forms.CharField(
        label=_("Or paste a transcript"),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 7, "placeholder": _("Maya: I'll send the report by Friday.\nTom: Perfect, thanks.")}
        ),
    )
    title = forms.CharField(label=_("Title"), required=False, max_length=MAX_NAME)
    sellers = forms.CharField(
        label=_("Who is on our team"),
        help_text=_(
            "Names as the transcript has them, with commas between. Everyone else is the customer. "
            "You can also say this afterwards, on the call's page."
        ),
        required=False,
        max_length=10_000,
    )
    deal = RecordField(
        label=_("Deal"), kinds=["deal"], blank_label=_("Find it from the call, or decide later"), initial=""
    )
    backlog = forms.BooleanField(
        label=_("These are old calls"),
        help_text=_("They are kept out of the live queue, and nothing is approved automatically."),
        required=False,
    )

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["deal"].widget.offer_to(user, newest_deals(user))

    @property
    def given(self) -> uploads.Given:
        deal = self.cleaned_data["deal"]
        return uploads.Given(
            title=self.cleaned_data["title"] or None,
            started_at=self.started_at,
            time_zone=ZoneInfo(self.cleaned_data["time_zone"]),
            deal=deal and deal.external_id,
            sellers=_BETWEEN_NAMES.split(self.cleaned_data["sellers"]),
        )


class DateForm(WhenForm):
    """A stored call knows its offset and not its zone, so keeping that offset is a choice of its own."""

    AS_RECORDED = "recorded"

    def __init__(self, data: Any, call: Transcript) -> None:
        super().__init__(data)
        self.recorded = start = call.local_start
        if start:
            self.initial = {
                "date": start.date(),
                "time": time(start.hour, start.minute),
                "time_zone": self.AS_RECORDED,
            }
            field = self.fields["time_zone"]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [(self.AS_RECORDED, str(start.tzinfo)), *_zones()]

    @property
    def zone(self) -> tzinfo:
        if self.cleaned_data["time_zone"] == self.AS_RECORDED and self.recorded and self.recorded.tzinfo:
            return self.recorded.tzinfo
        return super().zone

    @property
    def started_at(self) -> datetime | None:
        return super().started_at if self.has_changed() else self.recorded


class SpeakerForm(forms.Form):
    # A label can hold a line break, which a browser would change; so a speaker is known by position.
    position = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), max_length=MAX_NAME)
    side = forms.ChoiceField(
        label=_("Side"),
        required=False,
        choices=[("", _("Side not known")), ("seller", _("Our team")), ("buyer", _("Customer"))],
    )
    email = forms.EmailField(label=_("E-mail address"), required=False, max_length=MAX_EMAIL)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name in ("name", "side", "email"):
            self.fields[name].widget.attrs["aria-label"] = self.fields[name].label
        for name in ("name", "email"):
            self.fields[name].widget.attrs |= {"placeholder": self.fields[name].label, "autocomplete": "off"}


class DetailsForm:
    """A call's date and speakers, with one blank row for someone who did not speak."""

    def __init__(self, data: Any, call: Transcript) -> None:
        self._stored = call.speakers
        rows = [
            {"position": position, **speaker.model_dump()}
            for position, speaker in enumerate(self._stored[:MOST_SPEAKERS_SHOWN])
        ]
        self.when = DateForm(data, call)
        self.people = forms.formset_factory(SpeakerForm, extra=1)(data, initial=rows, prefix="people")

    def is_valid(self) -> bool:
        return all([self.when.is_valid(), self.people.is_valid()])

    @property
    def errors(self) -> list[object]:
        return [*self.when.non_field_errors(), *self.people.non_form_errors()]

    @property
    def speakers(self) -> list[Speaker]:
        speakers = list(self._stored)
        for row in filter(None, self.people.cleaned_data):
            position, said = row["position"], {key: row[key] for key in ("name", "side", "email")}
            if position is not None and position < len(self._stored):
                speakers[position] = Speaker(label=speakers[position].label, **said)
            else:
                speakers.append(Speaker(label=row["name"], **said))
        return speakers


class LinkForm(forms.Form):
    record = RecordField(label=_("This call belongs to"), blank_label=_("Nothing in the CRM"))

    def __init__(self, data: Any, call: Transcript, user: User) -> None:
        super().__init__(data)
        if call.linked:
            self.initial = {"record": value_of(call.deal or call.contact or call.company)}
        people: list[Participant] = [*call.speakers]
        picker = self.fields["record"].widget
        if not call.linked:
            picker.reasons = {each.deal: say(each.reason) for each in suggestions.for_call(call)}
        deals = picker.reasons or linking.deals_of(people)[:6]
        picker.offer_to(user, [*deals, *linking.contacts_of(people)[:6]] or newest_deals(user))

    def clean(self) -> None:
        if "record" not in self.data:
            self.add_error("record", gettext("Choose a record, or “Nothing in the CRM”."))
