from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from core import accounts
from core.access import SignedInRequest, role_required
from core.models import Role

_ZONES = sorted(available_timezones() - {"localtime", "Factory"})


def _time_zones() -> list[tuple[str, str]]:
    default = gettext("The team's (%(zone)s)") % {"zone": settings.TIME_ZONE}
    return [("", default), *((zone, zone.replace("_", " ")) for zone in _ZONES)]


class PreferencesForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("The browser's")), *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=_time_zones,
        help_text=_("Times are shown in it, and it decides when a task becomes overdue."),
    )
    wants_digest = forms.BooleanField(label=_("E-mail me each day what is waiting"), required=False)

    def __init__(self, request: SignedInRequest) -> None:
        self.user = request.user
        initial = {name: getattr(self.user, name) for name in self.base_fields}
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)

    def clean_wants_digest(self) -> bool:
        wanted: bool = self.cleaned_data["wants_digest"]
        if wanted and not self.user.email:
            raise forms.ValidationError(_("You have no e-mail address here yet. An admin can add it."))
        return wanted


@role_required(Role.SELLER)
def show(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(request)
    if not form.is_valid():
        return render(request, "core/profile.html", {"form": form}, status=422 if form.is_bound else 200)
    accounts.set_preferences(**form.cleaned_data, actor=request.user)
    with translation.override(request.user.language or translation.get_language_from_request(request)):
        messages.success(request, gettext("Saved your preferences."))
    return redirect("profile")


@sensitive_post_parameters()
@role_required(Role.SELLER)
def change_password(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["new_password1"].help_text = _("At least 8 characters, and not a common password.")
    form.fields["new_password2"].help_text = ""
    if not form.is_valid():
        return render(request, "core/password.html", {"form": form}, status=422 if form.is_bound else 200)
    accounts.change_password(form.cleaned_data["new_password1"], actor=request.user)
    update_session_auth_hash(request, request.user)
    messages.success(request, gettext("Changed your password. Your other browsers are signed out."))
    return redirect("profile")
