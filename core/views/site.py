from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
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
    return redirect("/")
