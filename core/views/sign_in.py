"""The ways in: a password, a link that replaces a forgotten one, and single sign-on."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import accounts, mail, passwords
from core.models import User


class SignIn(LoginView):
    template_name = "core/sign_in/form.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(single_sign_on=settings.SINGLE_SIGN_ON, **kwargs)


def locked_out(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    reason = gettext("Too many wrong passwords. Try again in %(minutes)s minutes.") % {"minutes": minutes}
    return render(request, "core/sign_in/refused.html", {"reason": reason}, status=429)


class AddressForm(forms.Form):
    email = forms.EmailField(label=_("Your e-mail address"))


def forgot_password(request: HttpRequest) -> HttpResponse:
    form, can_mail = AddressForm(request.POST or None), not mail.is_kept_in_files()
    if can_mail and form.is_valid():
        passwords.ask_for_link(form.cleaned_data["email"])
        messages.success(request, gettext("If someone here has that address, a link is on its way to it."))
        return redirect("sign-in")
    return render(request, "core/sign_in/forgot.html", {"form": form, "can_mail": can_mail})


class NewPassword(PasswordResetConfirmView):
    template_name = "core/sign_in/new_password.html"

    def form_valid(self, form: "SetPasswordForm[User]") -> HttpResponse:
        accounts.change_password(form.cleaned_data["new_password1"], actor=form.user)
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        messages.success(self.request, gettext("Your password is changed. Sign in with it."))
        return redirect("sign-in")
