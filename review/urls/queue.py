from django.urls import path
from django.views.generic import RedirectView

from review.views.queue import calls, deciding, pages

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="queue")),
    path("queue/", pages.show, name="queue"),
    path("queue/rows/", pages.rows, name="queue-rows"),
    path("queue/filters/", pages.filters, name="queue-filters"),
    path("queue/approve/", deciding.approve_selected, name="queue-approve-selected"),
    path("queue/reject/", deciding.reject_selected, name="queue-reject-selected"),
    path("queue/merge/", deciding.merge, name="queue-merge-selected"),
    path("queue/undo/", deciding.undo, name="queue-undo"),
    path("queue/<int:pk>/", pages.show, name="queue-item"),
    path("queue/<int:pk>/skip/", pages.skip, name="queue-skip"),
    path("queue/<int:pk>/evidence/", pages.evidence, name="queue-evidence"),
    path("queue/<int:pk>/preview/", pages.preview, name="queue-preview"),
    path("queue/<int:pk>/approve/", deciding.approve, name="queue-approve"),
    path("queue/<int:pk>/reject/", deciding.reject, name="queue-reject"),
    path("queue/<int:pk>/merge/", deciding.merge, name="queue-merge"),
    path("queue/<int:pk>/add/", calls.add, name="queue-add"),
    path("queue/<int:pk>/rescue/", calls.rescue, name="queue-rescue"),
    path("queue/<int:pk>/link/", calls.link, name="queue-link"),
]
