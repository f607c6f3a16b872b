from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from core.api import TokenAuth
from core.errors import status_of
from core.values import Explained

api = NinjaAPI(title="Countersign", version="1", auth=TokenAuth(), urls_namespace="api")


@api.exception_handler(Explained)
def explain(request: HttpRequest, error: Explained) -> HttpResponse:
    return api.create_response(request, {"detail": str(error.reason)}, status=status_of(error))
