"""Pasting a transcript, or dropping files, and watching them being read."""

from io import BytesIO
from typing import IO

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from core.access import SignedInRequest, role_required
from core.i18n import say
from core.models import Role
from core.values import phrase
from extraction import importing
from extraction.importing import Result
from extraction.models import Transcript
from extraction.readers import MAX_FILE_BYTES
from review.views.calls.forms import AddForm
from review.views.calls.outcomes import listed_calls, rows_of, under_way

MOST_CALLS = 1000


@role_required(Role.SELLER)
def add_call(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, AddForm(request.user, initial={"deal": request.GET.get("deal", "")}), [])
    form = AddForm(request.user, request.POST)
    files: list[tuple[str, IO[bytes]]] = [(file.name or "", file) for file in request.FILES.getlist("files")]
    if not form.is_valid() or not _has_what_it_needs(form, len(files)):
        return _page(request, form, [], status=422)

    results = _import(request, form, files)
    if (text := form.cleaned_data["text"]).strip():
        pasted = _import(request, form, [(gettext("Pasted call"), BytesIO(text.encode()))])
        if refusal := next((result.refusal for result in pasted if result.refusal), None):
            form.add_error("text", say(refusal))
            return _page(request, form, results, status=422, files_taken=True)
        results += pasted
    return trigger_client_event(_taken(request, results), "text-taken")


def _taken(request: SignedInRequest, results: list[Result]) -> HttpResponse:
    if len(results) == 1 and results[0].transcript:
        return _open(request, results[0].transcript, results[0].outcome)
    # What was said of these files stays, for the ones that were refused and are sent again.
    kept = {name: value for name, value in request.POST.items() if name != "text"}
    return _page(request, AddForm(request.user, initial=kept), results, files_taken=True)


def _has_what_it_needs(form: AddForm, files: int) -> bool:
    transcripts = files + bool(form.cleaned_data["text"].strip())
    if not transcripts:
        form.add_error("text", gettext("Choose a file, or paste a transcript."))
    if transcripts > 1 and form.cleaned_data["title"]:
        form.add_error("title", gettext("A title is for one call. Clear it, and each keeps its own."))
    return not form.errors


def _import(request: SignedInRequest, form: AddForm, files: list[tuple[str, IO[bytes]]]) -> list[Result]:
    results: list[Result] = []
    for name, file in files:
        if len(results) >= MOST_CALLS:
            reason = phrase(
                "One upload takes %(limit)s calls. Send this file again.", limit=f"{MOST_CALLS:,}"
            )
            results.append(Result(name, refusal=reason))
            continue
        results += importing.import_file(
            file, name=name, given=form.given, actor=request.user, backlog=form.cleaned_data["backlog"]
        )
    return results


def _open(request: SignedInRequest, call: Transcript, outcome: str) -> HttpResponse:
    said = {
        "new": gettext("Added the call."),
        "revised": gettext("This call was here with other words. Added a new revision."),
        "known": gettext("This call is already here, so nothing was changed."),
    }
    messages.info(request, said[outcome])
    return HttpResponseClientRedirect(call.get_absolute_url()) if request.htmx else redirect(call)


def _page(
    request: SignedInRequest,
    form: AddForm,
    results: list[Result],
    *,
    status: int = 200,
    files_taken: bool = False,
) -> HttpResponse:
    ids = [result.transcript.pk for result in results if result.transcript]
    rows = {row.call: row for row in rows_of(list(listed_calls(request.user).filter(pk__in=ids)))}
    refusals_first = sorted(results, key=lambda result: result.refusal is None)
    context = {
        "form": form,
        "results": [(result, result.transcript and rows.get(result.transcript)) for result in refusals_first],
        "taken": len(ids),
        "refused": len(results) - len(ids),
        "waiting": under_way(rows.values()),
        "files_taken": files_taken,
        "is_offline": settings.MODEL.is_offline,
        "limits": {
            "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "file_mb": MAX_FILE_BYTES // 2**20,
            "total_mb": settings.MAX_REQUEST_BYTES // 2**20,
        },
    }
    return render(
        request, f"review/calls/add.html{'#adding' if request.htmx else ''}", context, status=status
    )
