"""Who may do what. Every page names the least role that it needs; so does every state change."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import resolve_url
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from core.errors import Forbidden
from core.models import Role, User
from core.values import phrase

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def require(user: User, role: Role) -> None:
    if not user.has_role(role):
        raise Forbidden(phrase("Your role does not allow this. Ask an admin."))


def role_required(role: Role) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return _ask_to_sign_in(request)
            require(request.user, role)
            return view(request, *args, **kwargs)

        return guarded

    return guard


def _ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if cast(SignedInRequest, request).htmx:  # A plain redirect would swap the sign-in page into a pane.
        return HttpResponseClientRedirect(resolve_url("sign-in"))
    return redirect_to_login(request.get_full_path())
