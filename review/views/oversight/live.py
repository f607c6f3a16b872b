"""Pages that follow their writes: they ask again until the worker is done, and redraw only on a change."""

from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def render_live(
    request: HttpRequest, template: str, context: dict[str, Any], *, state: object, is_busy: bool
) -> HttpResponse:
    mark = sha256(repr(state).encode()).hexdigest()[:16]
    if request.headers.get("Seen") == mark:
        return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
    return render(request, template, context | {"mark": mark, "is_busy": is_busy})
