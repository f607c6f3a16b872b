from django.urls import path

from review.views.oversight import action, audit, corrections, deal_changes, policy, tasks
from review.views.oversight.correction_forms import Cancel, Reassign, Reschedule, Revert

urlpatterns = [
    path("tasks/", tasks.index, name="tasks"),
    path("tasks/export/", tasks.export, name="export-tasks"),
    path("tasks/edit/", corrections.edit, name="edit-task"),
    path("tasks/reassign/", corrections.correct, {"form_class": Reassign}, name="reassign-tasks"),
    path("tasks/reschedule/", corrections.correct, {"form_class": Reschedule}, name="reschedule-tasks"),
    path("tasks/cancel/", corrections.correct, {"form_class": Cancel}, name="cancel-tasks"),
    path("tasks/deal-changes/", deal_changes.index, name="deal-changes"),
    path("tasks/deal-changes/export/", deal_changes.export, name="export-deal-changes"),
    path("tasks/deal-changes/revert/", corrections.correct, {"form_class": Revert}, name="revert-changes"),
    path("actions/<int:pk>/", action.show, name="action"),
    path("actions/<int:pk>/quote/", action.quote, name="action-quote"),
    path("actions/<int:pk>/reopen/", action.reopen, name="reopen-action"),
    path("actions/<int:pk>/writes/<int:write>/", action.settle, name="settle-action-write"),
    path("policy/", policy.show, name="policy"),
    path("policy/options/", policy.save_options, name="review-options"),
    path("policy/switches/<slug:name>/", policy.switch, name="policy-switch"),
    path("policy/types/<slug:action_type>/", policy.save, name="save-policy"),
    path("policy/types/<slug:action_type>/versions/", policy.versions, name="policy-versions"),
    path("settings/audit/", audit.index, name="audit"),
    path("settings/audit/export/", audit.export, name="export-audit"),
]
