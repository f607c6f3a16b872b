from django.urls import path

from extraction.views import people, sources

urlpatterns = [
    path("settings/sources/", sources.index, name="sources"),
    path("settings/sources/<int:pk>/", sources.show, name="source"),
    path("settings/sources/<int:pk>/poll/", sources.poll, name="poll-source"),
    path("settings/sources/<int:pk>/retry/", sources.retry, name="retry-source"),
    path("settings/sources/<int:pk>/remove/", sources.remove, name="remove-source"),
    path("settings/sources/recordings/<int:pk>/dismiss/", sources.dismiss, name="dismiss-recording"),
    path("settings/speakers/", people.speakers, name="speaker-settings"),
    path("settings/speakers/<int:pk>/forget/", people.forget, name="forget-speaker"),
    path("settings/skipping/", people.skipping, name="skipping-settings"),
]
