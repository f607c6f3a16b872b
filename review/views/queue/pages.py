from django.http import HttpResponse
from django.shortcuts import render

from core.access import SignedInRequest, role_required
from core.models import Role


@role_required(Role.REVIEWER)
def show(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    return render(request, "review/queue/page.html")
