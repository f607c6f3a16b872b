from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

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


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    detail = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB."
    return api.create_response(request, {"detail": detail}, status=413)
