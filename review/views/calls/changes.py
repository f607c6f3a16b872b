"""What a person can do to a call from its page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.views.forms import refusal_shown_in
from review.calls import details, erasure, originals
from review.highlights import shown_turns
from review.views.calls import story
from review.views.calls.access import requested_call
from review.views.calls.forms import DetailsForm, LinkForm


@role_required(Role.SELLER)
@require_POST
def describe(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    form = DetailsForm(request.POST, call)
    if form.is_valid():
        with refusal_shown_in(form.when):
            details.describe(
                call, actor=request.user, started_at=form.when.started_at, speakers=form.speakers
            )
    if not form.is_valid():
        return story.page(request, call, details=form, status=422)
    messages.success(request, gettext("Saved. Actions that wait for review were checked again."))
    return redirect(call)


@role_required(Role.SELLER)
@require_POST
def link(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    form = LinkForm(request.POST, call, request.user)
    if not form.is_valid():
        return story.page(request, call, link=form, status=422)
    details.link(call, form.cleaned_data["record"], actor=request.user)
    messages.success(request, gettext("Saved. Actions that wait for review were checked again."))
    return redirect(call)


@role_required(Role.REVIEWER)
@require_POST
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    details.read_again(call, actor=request.user)
    return redirect(call)


@role_required(Role.ADMIN)
@require_POST
@never_cache
def original(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    """A POST, so that no link, preview or prefetch opens it."""
    call = requested_call(request, pk)
    revision = get_object_or_404(call.revisions, number=number)
    turns = originals.open_original(revision, actor=request.user)
    context = {
        "call": call,
        "revision": revision,
        "turns": shown_turns(turns, whole=True),
        "is_unchanged": revision.original_id == revision.text_id,
    }
    return render(request, "review/calls/original.html", context)


@role_required(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def erase(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    if request.method == "POST":
        erasure.erase(call, actor=request.user)
    elif not call.erased_at:
        context = {"call": call, "pending": call.actions.filter(in_queue=True).count()}
        return render(request, "review/calls/erase.html", context)
    return redirect(call)


@role_required(Role.ADMIN)
@require_POST
def allow_return(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    erasure.allow_return(call, actor=request.user)
    return redirect(call)
