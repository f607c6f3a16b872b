"""An admin's view of where calls come from."""

from urllib.parse import unquote

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Job, Role
from core.paging import requested_page
from core.views.forms import refusal_shown_in
from extraction.models import IntakeOptions, Recording, Source
from extraction.sources import connections, health, managing, polling
from extraction.sources.folder import watched_directory
from extraction.sources.settings import CREDENTIALS, variables_of
from extraction.views.forms import FolderForm, HistoryForm


@role_required(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    form = FolderForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_shown_in(form):
            managing.add_folder(actor=request.user, **form.cleaned_data)
            messages.success(request, gettext("The folder is being watched."))
            return redirect("sources")
    standings = health.standings()
    context = {
        "form": form,
        "services": [each for each in standings if not each.source.is_folder],
        "folders": [each for each in standings if each.source.is_folder],
        "unconnected": [
            (Source.Kind(kind).label, variables_of(kind))
            for kind in CREDENTIALS
            if kind not in settings.SOURCES.services
        ],
        "directory": watched_directory(),
        "has_domains": bool(IntakeOptions.load().domains),
    }
    return render(request, "extraction/sources.html", context, status=422 if form.errors else 200)


@role_required(Role.ADMIN)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(connections.active(), pk=pk)
    form = HistoryForm(request.POST if request.method == "POST" and not source.is_folder else None)
    if form.is_valid():
        managing.import_history(source, form.cleaned_data["days"], actor=request.user)
        messages.success(request, gettext("The earlier calls are being fetched."))
        return redirect("source", pk)
    shown = health.TROUBLED if "troubled" in request.GET else Q()
    page = requested_page(request, source.recordings.filter(shown).select_related("transcript"))
    context = {
        "source": source,
        "standing": next(each for each in health.standings() if each.source == source),
        "path": watched_directory() / source.folder,
        "form": form,
        "history": Job.objects.filter(kind=polling.HISTORY, subject__startswith=f"{pk}:").last(),
        "page": page,
        "rows": [
            (each, unquote(each.remote_id) if source.is_folder else each.remote_id) for each in page.items
        ],
    }
    return render(request, "extraction/source.html", context, status=422 if form.errors else 200)


@role_required(Role.ADMIN)
@require_POST
def poll(request: SignedInRequest, pk: int) -> HttpResponse:
    managing.poll_now(get_object_or_404(connections.active(), pk=pk), actor=request.user)
    messages.success(request, gettext("It is being polled. Reload in a moment to see what came."))
    return redirect("source", pk)


@role_required(Role.ADMIN)
@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    managing.retry_failed(get_object_or_404(connections.active(), pk=pk), actor=request.user)
    messages.success(request, gettext("What had failed is being fetched again."))
    return redirect("source", pk)


@role_required(Role.ADMIN)
@require_POST
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    managing.remove_folder(get_object_or_404(Source, pk=pk, kind=Source.Kind.FOLDER), actor=request.user)
    messages.success(request, gettext("The folder is no longer watched. Its files and calls stay."))
    return redirect("sources")


@role_required(Role.ADMIN)
@require_POST
def dismiss(request: SignedInRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(Recording, pk=pk)
    managing.dismiss(recording, actor=request.user)
    return redirect("source", recording.source_id)
