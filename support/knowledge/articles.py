"""Adding, editing, importing and deleting articles."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.text import slugify

from core import audit
from core.access import require
from core.errors import Conflict
from core.models import Role, User
from core.values import Value, phrase
from support.knowledge import index
from support.models import Article


class Draft(Value):
    title: str
    category: str
    body: str


@dataclass(frozen=True)
class Imported:
    added: int
    changed: int
    unchanged: int


def slug_for(name: str) -> str:
    return slugify(name, allow_unicode=True)[:180] or "article"


@transaction.atomic
def add(draft: Draft, *, actor: User) -> Article:
    require(actor, Role.MANAGER)
    totals, slug = index.lock(), slug_for(draft.title)
    taken = set(Article.objects.filter(slug__startswith=slug).values_list("slug", flat=True))
    choices = [slug, *(f"{slug}-{number}" for number in range(2, len(taken) + 2))]
    article = Article.objects.create(slug=next(each for each in choices if each not in taken), **dict(draft))
    index.update(totals, added=[article])
    audit.record("article.added", phrase("Added the article"), actor=actor, subject=article)
    return article


@transaction.atomic
def edit(article: Article, draft: Draft, *, version: int, actor: User) -> Article:
    require(actor, Role.MANAGER)
    totals = index.lock()
    before = Article.objects.filter(pk=article.pk, version=version).first()
    if before is None:
        raise Conflict(phrase("Someone has changed this article since you opened it."))
    after = _revised(before, draft)
    index.update(totals, removed=[before], added=[after])
    audit.record("article.edited", phrase("Edited the article"), actor=actor, subject=after)
    return after


@transaction.atomic
def delete(article: Article, *, actor: User) -> None:
    require(actor, Role.MANAGER)
    totals = index.lock()
    if stored := Article.objects.filter(pk=article.pk).first():
        index.update(totals, removed=[stored])
        summary = phrase("Deleted the article %(slug)s", slug=stored.slug)
        audit.record("article.deleted", summary, actor=actor, subject=stored)
        stored.delete()


@transaction.atomic
def import_all(drafts: Sequence[tuple[str, Draft]], *, actor: User | None) -> Imported:
    """Each draft comes with its slug, and replaces the article that has it."""
    if actor:
        require(actor, Role.MANAGER)
    totals = index.lock()
    known = Article.objects.in_bulk([slug for slug, _ in drafts], field_name="slug")
    new = [Article(slug=slug, **dict(draft)) for slug, draft in drafts if slug not in known]
    changed = [
        (known[slug], draft)
        for slug, draft in drafts
        if slug in known and draft != Draft.model_validate(known[slug], from_attributes=True)
    ]
    added = [*Article.objects.bulk_create(new, batch_size=500), *(_revised(*each) for each in changed)]
    if added:
        index.update(totals, removed=[before for before, _ in changed], added=added)
        summary = phrase(
            "Imported articles: %(new)s new, %(changed)s changed", new=len(new), changed=len(changed)
        )
        audit.record("article.imported", summary, actor=actor, subject=totals)
    return Imported(len(new), len(changed), len(drafts) - len(added))


def _revised(before: Article, draft: Draft) -> Article:
    after = Article(pk=before.pk, slug=before.slug, version=before.version + 1, **dict(draft))
    after.save(force_update=True)
    return after
