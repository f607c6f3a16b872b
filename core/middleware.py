from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django_htmx.http import reswap, retarget

from core.errors import status_of
from core.values import Explained


class _Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class PreferencesMiddleware(_Middleware):
    """Shows each page in the language and time zone that its user chose."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not request.user.is_authenticated:
            return self.get_response(request)
        if request.user.language:
            translation.activate(request.user.language)
        with timezone.override(request.user.time_zone or None):
            return self.get_response(request)


class ApiMethodMiddleware(_Middleware):
    """Ninja answers a wrong method in plain text, with no hook, and every other API error is JSON."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code != 405 or not request.path_info.startswith("/api/"):
            return response
        allowed = response["Allow"]
        return JsonResponse(
            {"detail": f"This route takes {allowed}."}, status=405, headers={"Allow": allowed}
        )


class ExplainedErrorMiddleware(_Middleware):
    """Shows why a request was turned down: as a page, or as a toast over the page that htmx asked from."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Explained):
            return None
        context, status = {"reason": error.reason}, status_of(error)
        if "HX-Request" in request.headers:
            toast = render(request, "refused.html#toast", context, status=status)
            return reswap(retarget(toast, "#toasts"), "innerHTML")
        return render(request, "refused.html", context, status=status)
