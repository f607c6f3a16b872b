"""The knowledge base's pages. Reviewers read and search; managers write."""

from dataclasses import asdict
from pathlib import PurePath

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import Page, requested_page
from core.views.forms import refusal_shown_in
from support.knowledge import articles, files, index, passages
from support.models import Article
from support.tools.search import LONGEST_QUERY
from support.views.forms import ArticleForm


@role_required(Role.REVIEWER)
def search(request: SignedInRequest) -> HttpResponse:
    """With a question, ranked as the agent's tool ranks them."""
    question, category = (
        request.GET.get("q", "")[:LONGEST_QUERY].strip(),
        _category(request.GET.get("category")),
    )
    if question:
        page = Page(index.search(question, category, limit=20), None)
    else:
        rows = Article.objects.defer("body")
        page = requested_page(request, rows.filter(category=category) if category else rows)
    context = {
        "page": page,
        "question": question,
        "category": category,
        "categories": Article.Category.choices,
    }
    return render(request, "support/articles/list.html", context)


@role_required(Role.REVIEWER)
def show(request: SignedInRequest, slug: str) -> HttpResponse:
    article = get_object_or_404(Article, slug=slug)
    return render(
        request, "support/articles/show.html", {"article": article, "html": passages.as_html(article.body)}
    )


@role_required(Role.MANAGER)
def edit(request: SignedInRequest, slug: str | None = None) -> HttpResponse:
    article = get_object_or_404(Article, slug=slug) if slug else None
    form = ArticleForm(request.POST or None, initial=model_to_dict(article) if article else None)
    if form.is_valid():
        with refusal_shown_in(form):
            if article:
                saved = articles.edit(
                    article, form.draft(), version=form.cleaned_data["version"], actor=request.user
                )
            else:
                saved = articles.add(form.draft(), actor=request.user)
            messages.success(request, gettext("Saved the article."))
            return redirect(saved)
    context = {"form": form, "article": article}
    return render(request, "support/articles/edit.html", context, status=422 if form.errors else 200)


@role_required(Role.MANAGER)
@require_POST
def delete(request: SignedInRequest, slug: str) -> HttpResponse:
    articles.delete(get_object_or_404(Article, slug=slug), actor=request.user)
    messages.success(request, gettext("Deleted the article."))
    return redirect("articles")


@role_required(Role.MANAGER)
def import_files(request: SignedInRequest) -> HttpResponse:
    uploads = (
        (PurePath(each.name or ""), each.read(files.LARGEST_FILE)) for each in request.FILES.getlist("files")
    )
    batch = files.read_all(uploads, _category(request.POST.get("category")) or Article.Category.PRODUCT_USE)
    if batch.drafts:
        done = articles.import_all(batch.drafts, actor=request.user)
        said = gettext("Articles added: %(added)s. Changed: %(changed)s. Unchanged: %(unchanged)s.")
        messages.success(request, said % asdict(done))
        if not batch.problems:
            return redirect("articles")
    context = {"problems": batch.problems, "categories": Article.Category.choices}
    return render(request, "support/articles/import.html", context, status=422 if batch.problems else 200)


def _category(given: str | None) -> str | None:
    return given if given in Article.Category.values else None
