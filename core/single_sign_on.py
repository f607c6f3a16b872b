"""OpenID Connect, for people whom an admin has already added. Nobody signs up."""

from typing import Any, NoReturn, cast

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views as openid_connect
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy
from django_stubs_ext import StrOrPromise

from core import audit
from core.models import User
from core.values import phrase

_UNFINISHED = gettext_lazy("Single sign-on did not finish. Try again, or ask an admin.")


def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return cast(HttpResponse, openid_connect.login(request, provider_id))
    except OSError:  # django-allauth lets a failed discovery request through.
        return _refusal(request, _UNFINISHED)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """The first time, a verified address finds the user. From then on the provider's own id does."""
        if not sociallogin.is_existing:
            user = _only_user_of(request, sociallogin)
            sociallogin.connect(request, user)
            audit.record("user.sso_linked", phrase("Began using single sign-on"), actor=user, subject=user)
        elif not sociallogin.user.is_active:
            _refuse(request, gettext("Your account is deactivated. Ask an admin."))

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(request, _UNFINISHED)


def _only_user_of(request: HttpRequest, login: SocialLogin) -> User:
    address = next((each.email for each in login.email_addresses if each.verified), None)
    if address is None:
        _refuse(request, gettext("The sign-on service did not confirm your e-mail address. Ask an admin."))
    users = list(User.objects.filter(email__iexact=address, is_active=True))
    if not users:
        _refuse(request, gettext("Nobody here has your e-mail address. Ask an admin to add you."))
    if len(users) > 1:
        _refuse(request, gettext("Several people here have your e-mail address. Ask an admin."))
    return users[0]


def _refuse(request: HttpRequest, reason: StrOrPromise) -> NoReturn:
    raise ImmediateHttpResponse(_refusal(request, reason))


def _refusal(request: HttpRequest, reason: StrOrPromise) -> HttpResponse:
    return render(request, "core/sign_in/refused.html", {"reason": reason}, status=403)
