from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import ValidationError

from core.api import TokenAuth
from core.errors import status_of
from core.values import Explained
from review.api import router as review_router
from support.api import router as support_router

api = NinjaAPI(title="Countersign", version="1", auth=TokenAuth(), urls_namespace="api")
api.add_router("", review_router)
api.add_router("", support_router)


@api.exception_handler(Explained)
def explain(request: HttpRequest, error: Explained) -> HttpResponse:
    return api.create_response(request, {"detail": str(error.reason)}, status=status_of(error))


@api.exception_handler(ValidationError)
def name_the_fields(request: HttpRequest, error: ValidationError) -> HttpResponse:
    """Ninja's own answer is a list, and every other error's `detail` is text."""
    problems = [f"{_field_at(each['loc'])}: {each['msg']}" for each in error.errors]
    return api.create_response(request, {"detail": "; ".join(problems)}, status=422)


def _field_at(place: tuple[str | int, ...]) -> str:
    source, *path = place
    names = path[1:] if source == "body" else path  # A body's first step is the view's own argument.
    return ".".join(map(str, names or [source]))


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    detail = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB."
    return api.create_response(request, {"detail": detail}, status=413)


@csrf_exempt
def no_such_route(request: HttpRequest, route: str) -> HttpResponse:
    return api.create_response(request, {"detail": "No such route. /api/v1/docs lists them."}, status=404)
