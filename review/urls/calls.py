from django.urls import path

from review.views.calls import adding, changes, failures, listing, options, outcomes, picker, story

urlpatterns = [
    path("calls/", listing.calls, name="calls"),
    path("calls/add/", adding.add_call, name="add-call"),
    path("calls/progress/", outcomes.progress, name="call-progress"),
    path("calls/failed/", failures.failed_calls, name="failed-calls"),
    path("calls/failed/replay/", failures.replay_all, name="replay-calls"),
    path("calls/failed/<int:pk>/replay/", failures.replay, name="replay-call"),
    path("calls/failed/jobs/<int:pk>/replay/", failures.replay_job, name="replay-job"),
    path("calls/records/", picker.search, name="find-records"),
    path("calls/<int:pk>/", story.call, name="call"),
    path("calls/<int:pk>/details/", changes.describe, name="describe-call"),
    path("calls/<int:pk>/link/", changes.link, name="link-call"),
    path("calls/<int:pk>/read-again/", changes.read_again, name="read-call-again"),
    path("calls/<int:pk>/revisions/<int:number>/original/", changes.original, name="call-original"),
    path("calls/<int:pk>/erase/", changes.erase, name="erase-call"),
    path("calls/<int:pk>/allow-back/", changes.allow_return, name="allow-call-back"),
    path("settings/model/", options.model_settings, name="model-settings"),
    path("settings/model/probe/", options.probe_model, name="probe-model"),
    path("settings/privacy/", options.privacy_settings, name="privacy-settings"),
]
