"""An admin's settings for who is on our team, and for what no model sees."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import requested_page
from core.text import storable
from extraction import intake_options
from extraction.identity import labels, memory
from extraction.models import IntakeOptions, KnownSpeaker
from extraction.views.forms import DomainsForm, SkippingForm


@role_required(Role.ADMIN)
def speakers(request: SignedInRequest) -> HttpResponse:
    known = KnownSpeaker.objects.exclude(host="", customer="")
    if words := storable(request.GET.get("q", ""))[:200].strip():
        is_label = Q(spelling__contains=labels.spelling(words) or words)
        known = known.filter(is_label | Q(name__icontains=words) | Q(email__icontains=words))
    related = ("transcript__deal__company", "transcript__contact__company", "transcript__company")
    context = {"page": requested_page(request, known.select_related(*related)), "words": words}
    return _edit(request, DomainsForm, "extraction/speakers.html", context)


@role_required(Role.ADMIN)
@require_POST
def forget(request: SignedInRequest, pk: int) -> HttpResponse:
    memory.forget(get_object_or_404(KnownSpeaker, pk=pk), actor=request.user)
    messages.success(request, gettext("Forgotten. Calls that are here already stay as they are."))
    return redirect("speaker-settings")


@role_required(Role.ADMIN)
def skipping(request: SignedInRequest) -> HttpResponse:
    return _edit(request, SkippingForm, "extraction/skipping.html", {})


def _edit(
    request: SignedInRequest, form_class: type[forms.Form], template: str, context: dict[str, Any]
) -> HttpResponse:
    options = IntakeOptions.load()
    form = form_class(request.POST if request.method == "POST" else None, initial=vars(options))
    if not form.is_valid():
        context = {"form": form, "options": options, **context}
        return render(request, template, context, status=422 if form.errors else 200)
    stopped = intake_options.change(actor=request.user, **form.cleaned_data)
    said = ngettext(
        "Saved. %(count)s waiting call was skipped.", "Saved. %(count)s waiting calls were skipped.", stopped
    )
    messages.success(request, said % {"count": stopped} if stopped else gettext("Saved."))
    return redirect(request.path)
