from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from core import jobs
from core.access import SignedInRequest, role_required
from core.models import Role


def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@role_required(Role.ADMIN)
@require_POST
def release_hold(request: SignedInRequest, kind: str) -> HttpResponse:
    jobs.release(kind, actor=request.user)
    return go_back(request)


@role_required(Role.SELLER)
def settings_home(request: SignedInRequest) -> HttpResponse:
    return redirect("users" if request.user.is_admin else "profile")


def go_back(request: HttpRequest) -> HttpResponse:
    """To the page that a form was sent from, for a form that is on every page."""
    page = request.headers.get("Referer", "")
    return HttpResponseRedirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/")
