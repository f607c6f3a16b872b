"""What a load balancer and Prometheus ask."""

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from core.access import require
from core.api import TokenAuth
from core.models import ApiToken, Heartbeat, Role
from core.schema import is_migrated
from operations.metrics import Exporter

exporter = Exporter()


@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Pages and the API need only the database, so a missing worker is reported but turns nobody away."""
    try:
        if not is_migrated():
            return JsonResponse({"status": "needs migrating"}, status=503)
        workers = {queue: Heartbeat.is_alive(queue) for queue in settings.JOB_THREADS}
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok" if all(workers.values()) else "degraded", "workers": workers})


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    user = TokenAuth(ApiToken.Kind.METRICS)(request)
    if user is None:
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    require(user, Role.ADMIN)
    return HttpResponse(exporter.scrape(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
