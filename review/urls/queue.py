from django.urls import path
from django.views.generic import RedirectView

from review.views.queue import pages

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="queue")),
    path("queue/", pages.show, name="queue"),
    path("queue/<int:pk>/", pages.show, name="queue-item"),
]
