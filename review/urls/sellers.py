from django.urls import path

from review.views.sellers import check, settings

urlpatterns = [
    path("calls/<int:pk>/check/", check.show, name="check-call"),
    path("calls/<int:pk>/check/link/", check.link, name="check-link"),
    path("calls/<int:pk>/check/merge/", check.merge, name="check-merge"),
    path("actions/<int:pk>/check/", check.card, name="check-action"),
    path("actions/<int:pk>/check/preview/", check.preview, name="check-preview"),
    path("actions/<int:pk>/check/approve/", check.approve, name="check-approve"),
    path("actions/<int:pk>/check/reject/", check.reject, name="check-reject"),
    path("actions/<int:pk>/check/undo/", check.undo, name="check-undo"),
    path("actions/<int:pk>/check/split/", check.split, name="check-split"),
    path("settings/sellers/", settings.index, name="sellers"),
    path("settings/sellers/<int:pk>/", settings.hook, name="seller-chat"),
    path("settings/sellers/<int:pk>/test/", settings.try_hook, name="test-seller-chat"),
    path("settings/sellers/<int:pk>/remove/", settings.remove_hook, name="remove-seller-chat"),
]
