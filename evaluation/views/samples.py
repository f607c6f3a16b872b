from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core import audit
from core.access import SignedInRequest, role_required
from core.errors import Invalid
from core.i18n import say
from core.models import Role
from core.paging import requested_page
from core.values import phrase
from core.views.forms import refusal_shown_in
from evaluation import sets
from evaluation.models import Sample
from evaluation.samples import editing, exchange
from evaluation.views.sample_forms import FilterForm, FreezeForm, ImportForm, MootForm, TagsForm, answer_forms
from review.highlights import shown_turns


@role_required(Role.MANAGER)
def index(request: SignedInRequest) -> HttpResponse:
    chosen = FilterForm(request.GET)
    freezing = FreezeForm(request.POST if "freeze" in request.POST else None)
    importing = ImportForm(request.POST, request.FILES) if "import" in request.POST else ImportForm()
    if freezing.is_valid():
        with refusal_shown_in(freezing):
            frozen = sets.freeze(freezing.cleaned_data["name"], chosen.samples(), actor=request.user)
            messages.success(request, _("Froze the set %(name)s.") % {"name": frozen})
            return redirect("trials")
    if importing.is_valid():
        with refusal_shown_in(importing):
            added, known = exchange.import_lines(importing.cleaned_data["file"], actor=request.user)
            said = _("Samples added: %(added)s. Left out, as known or erased: %(known)s.")
            messages.success(request, said % {"added": added, "known": known})
            return redirect("samples")
    page = requested_page(request, chosen.samples().select_related("content").prefetch_related("tags"))
    context = {"chosen": chosen, "page": page, "freezing": freezing, "importing": importing}
    return render(request, "evaluation/samples/index.html", context, status=422 if request.POST else 200)


@role_required(Role.MANAGER)
def export(request: SignedInRequest) -> StreamingHttpResponse:
    audit.record("samples.exported", phrase("Exported samples"), actor=request.user, subject=request.user)
    return StreamingHttpResponse(
        exchange.export(FilterForm(request.GET).samples()),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, "samples.jsonl")},
    )


@role_required(Role.MANAGER)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    sample = get_object_or_404(Sample.objects.in_full(), pk=pk)
    example, refusal = sample.example(), ""
    tagging = TagsForm(
        request.POST if "tag" in request.POST else None, initial={"tags": ", ".join(example.tags)}
    )
    correction = request.POST if "correct" in request.POST else None
    answers = answer_forms(example, correction)
    moot = MootForm(correction, initial={"is_moot": sample.outcome == Sample.Outcome.MOOT})
    if tagging.is_valid():
        editing.set_tags(sample, tagging.cleaned_data["tags"], actor=request.user)
        messages.success(request, _("Saved the tags."))
        return redirect(sample)
    if answers.is_valid() and moot.is_valid():
        expected = [
            form.item() for form in answers if form.cleaned_data and form not in answers.deleted_forms
        ]
        try:
            editing.correct(sample, expected, is_moot=moot.cleaned_data["is_moot"], actor=request.user)
        except Invalid as error:
            refusal = say(error.reason)
        else:
            messages.success(request, _("Corrected the sample."))
            return redirect(sample)
    quoted = [span for item in [*example.expected, example.proposal] if item for span in item.spans]
    context = {
        "sample": sample,
        "example": example,
        "turns": shown_turns(example.call.turns, quoted, whole="whole" in request.GET),
        "tagging": tagging,
        "answers": answers,
        "moot": moot,
        "refusal": refusal,
    }
    return render(request, "evaluation/samples/sample.html", context, status=422 if request.POST else 200)


@role_required(Role.ADMIN)
@require_POST
def erase(request: SignedInRequest, pk: int) -> HttpResponse:
    editing.erase_imported(get_object_or_404(Sample, pk=pk), actor=request.user)
    messages.success(request, _("Erased the imported call and its samples."))
    return redirect("samples")
