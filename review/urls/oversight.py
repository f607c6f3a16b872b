from django.urls import path
from django.views.generic import TemplateView

_soon = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("tasks/", _soon, name="tasks"),
    path("actions/<int:pk>/", _soon, name="action"),
    path("policy/", _soon, name="policy"),
    path("policy/switches/<slug:name>/", _soon, name="policy-switch"),
    path("settings/audit/", _soon, name="audit"),
]
