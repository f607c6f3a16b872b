"""An admin's settings for the model and for privacy."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.i18n import say
from core.models import Role
from core.views.forms import refusal_shown_in
from extraction import options
from extraction.models import ExtractionOptions
from extraction.prompts import instructions
from extraction.providers import ModelError
from review.calls import erasure


class GuidanceForm(forms.ModelForm[ExtractionOptions]):
    class Meta:
        model = ExtractionOptions
        fields = ["guidance"]
        labels = {"guidance": _("The team's guidance")}
        widgets = {"guidance": forms.Textarea({"rows": 6})}
        help_texts = {
            "guidance": _(
                "Added to the prompt: your product's names, what your stages mean, what is not worth a task. "
                "A change makes a new pipeline version, whose actions go to review until you save each "
                "automatic policy again."
            )
        }


class PrivacyForm(forms.ModelForm[ExtractionOptions]):
    retention_days = forms.IntegerField(
        label=_("Erase calls after this many days"),
        help_text=_(
            "Counted from a call's arrival. Leave it empty to keep calls until an admin erases them."
        ),
        required=False,
        min_value=1,
        max_value=options.LONGEST_RETENTION_DAYS,
    )
    confirmed_days = forms.IntegerField(required=False)

    class Meta:
        model = ExtractionOptions
        fields = ["redact_phones", "redact_emails", "redact_terms", "retention_days"]
        labels = {
            "redact_phones": _("Also remove phone numbers"),
            "redact_emails": _("Also remove e-mail addresses that are said in a call"),
            "redact_terms": _("Also remove these terms"),
        }
        widgets = {"redact_terms": forms.Textarea({"rows": 5})}
        help_texts = {"redact_terms": _("One on each line, such as a project's code name.")}

    warning = ""

    def clean(self) -> None:
        days = self.cleaned_data.get("retention_days")
        is_confirmed = days == self.cleaned_data.get("confirmed_days")
        if not days or is_confirmed or "retention_days" not in self.changed_data:
            return
        if count := erasure.expired_after(days).count():
            self.warning = ngettext(
                "%(count)s call is older than that. It will be erased within the hour, for good.",
                "%(count)s calls are older than that. They will be erased within the hour, for good.",
                count,
            ) % {"count": count}
            self.add_error("confirmed_days", self.warning)


@role_required(Role.ADMIN)
def model_settings(request: SignedInRequest) -> HttpResponse:
    pipeline = ExtractionOptions.load().pipeline()
    context = {
        "model": settings.MODEL,
        "server": options.server_of(settings.MODEL),
        "pipeline": pipeline,
        "prompt": instructions(pipeline.prompt, pipeline.guidance),
    }
    return _edit(request, GuidanceForm, "review/calls/model_settings.html", context)


@role_required(Role.ADMIN)
def privacy_settings(request: SignedInRequest) -> HttpResponse:
    return _edit(request, PrivacyForm, "review/calls/privacy_settings.html", {})


@role_required(Role.ADMIN)
@require_POST
def probe_model(request: SignedInRequest) -> HttpResponse:
    try:
        options.probe_briefly(settings.MODEL)
    except ModelError as error:
        messages.error(request, say(error.reason))
    else:
        messages.success(request, gettext("The model answered."))
    return redirect("model-settings")


def _edit(
    request: SignedInRequest,
    form_class: type[forms.ModelForm[ExtractionOptions]],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    form = form_class(request.POST if request.method == "POST" else None, instance=ExtractionOptions.load())
    if form.is_valid():
        changes = {name: form.cleaned_data[name] for name in form._meta.fields or []}
        with refusal_shown_in(form):
            options.change(actor=request.user, **changes)
            messages.success(request, gettext("Saved."))
            return redirect(request.path)
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)
