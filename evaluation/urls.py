from django.urls import path

from evaluation.views import overview, replays, samples, thresholds, trials

urlpatterns = [
    path("quality/", overview.show, name="quality"),
    path("quality/samples/", samples.index, name="samples"),
    path("quality/samples/export/", samples.export, name="export-samples"),
    path("quality/samples/<int:pk>/", samples.show, name="sample"),
    path("quality/samples/<int:pk>/erase/", samples.erase, name="erase-sample"),
    path("quality/evaluations/", trials.index, name="trials"),
    path("quality/evaluations/<int:pk>/", trials.show, name="trial"),
    path("quality/evaluations/<int:pk>/progress/", trials.progress, name="trial-progress"),
    path("quality/evaluations/<int:pk>/steer/", trials.steer, name="steer-trial"),
    path("quality/evaluations/calls/<int:pk>/", trials.result, name="trial-result"),
    path("quality/replays/", replays.index, name="replays"),
    path("quality/replays/<int:pk>/", replays.show, name="replay"),
    path("quality/replays/changes/<int:pk>/", replays.change, name="replay-change"),
    path("policy/thresholds/<slug:action_type>/", thresholds.show, name="threshold"),
]
