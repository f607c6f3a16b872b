from django.urls import include, path

from config.api import api, no_such_route

urlpatterns = [
    path("", include("core.urls")),
    path("", include("crm_sync.urls")),
    path("", include("extraction.urls")),
    path("", include("review.urls")),
    path("", include("support.urls")),
    path("", include("evaluation.urls")),
    path("", include("operations.urls")),
    path("api/v1/", api.urls),
    path("api/v1/<path:route>", no_such_route),
]
