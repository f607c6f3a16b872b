"""What a threshold would have done, and which one the reviews can vouch for."""

from collections import Counter

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.access import SignedInRequest, role_required
from core.models import Role
from evaluation.advice import Record, only_confidence
from evaluation.charts import BarChart, Series
from extraction.models import ExtractionOptions
from review import policies
from review.kinds.base import ACTION_KINDS
from review.models import Policy

WRONG_ONES_SHOWN = 50


class ThresholdForm(forms.Form):
    threshold = forms.FloatField(min_value=0, max_value=1)


class SaveForm(ThresholdForm):
    version = forms.IntegerField()


@role_required(Role.MANAGER)
def show(request: SignedInRequest, action_type: str) -> HttpResponse:
    kind = ACTION_KINDS.get(action_type)
    if kind is None or not (kind.from_pipeline and kind.modes):
        raise Http404
    policy, pipeline = Policy.of(action_type), ExtractionOptions.load().pipeline()
    if (saving := SaveForm(request.POST or None)).is_valid():
        policies.set_policy(action_type, actor=request.user, confirms_pipeline=False, **saving.cleaned_data)
        messages.success(request, _("Saved the threshold."))
        return redirect("threshold", action_type)

    record, tried = Record(policy, pipeline.version), ThresholdForm(request.GET)
    threshold = tried.cleaned_data["threshold"] if tried.is_valid() else policy.threshold
    evidence = record.at(threshold)
    context = {
        "kind": kind,
        "policy": policy,
        "record": record,
        "evidence": evidence,
        "share": evidence.reviewed / record.decided if record.decided else None,
        "wrong_ones": record.wrong_at(threshold).select_related("content")[:WRONG_ONES_SHOWN],
    }
    if request.htmx:
        return render(request, "evaluation/threshold.html#outcome", context)
    context |= {
        "pipeline": pipeline,
        "only_confidence": only_confidence(action_type, pipeline.version),
        "grid": [(each, each.certifies(policy.target_error)) for each in record.advice.grid],
        "chart": _confidence_chart(record),
    }
    return render(request, "evaluation/threshold.html", context)


def _confidence_chart(record: Record) -> BarChart:
    seen = Counter((int(confidence * 20 + 1e-9), wrong) for confidence, wrong in record.clean)
    steps = range(min([10, *(step for step, wrong in seen)]), 21)
    return BarChart(
        _("Clean actions, by the model's confidence"),
        [f"{step / 20:.2f}" for step in steps],
        [
            Series(_("Edited or rejected"), "danger", [seen[step, True] for step in steps]),
            Series(_("Approved as proposed"), "accent", [seen[step, False] for step in steps]),
        ],
    )
