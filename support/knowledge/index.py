"""The inverted index, in ordinary rows: the same ranking on SQLite and PostgreSQL, and in every process."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from support.knowledge import terms
from support.knowledge.ranking import Ranker, packed, unpacked
from support.models import Article, IndexTotals, Term

TITLE_WEIGHT = 3
MOST_TERMS = 100
MOST_RESPELT = 5
SHORTEST_RESPELT = 5
SHORTEST_WITH_TWO_SLIPS = 8


def search(question: str, category: str | None = None, limit: int = 3) -> list[Article]:
    """The articles that fit, best first. None may."""
    totals = IndexTotals.load()
    among = list(Article.objects.filter(category=category).values_list("pk", flat=True)) if category else None
    ids = Ranker(totals.articles, totals.length).best(_postings(question), limit, among)
    found = Article.objects.in_bulk(ids)
    return [found[id] for id in ids if id in found]


def lock() -> IndexTotals:
    """Keeps other writers out until the transaction ends. Take it before reading what is to be changed."""
    return IndexTotals.objects.select_for_update().get_or_create(pk=1)[0]


def update(totals: IndexTotals, *, removed: Sequence[Article] = (), added: Sequence[Article] = ()) -> None:
    """An edited article is removed as it was, and added as it is."""
    changes: dict[str, bytearray] = defaultdict(bytearray)
    for article in removed:
        counts = _counts(article)
        totals.length -= counts.total()
        changes.update({term: bytearray() for term in counts})
    for article in added:
        counts = _counts(article)
        totals.length += (length := counts.total())
        for term, count in counts.items():
            changes[term] += packed([(article.pk, count, length)])
    totals.articles += len(added) - len(removed)
    totals.save()

    gone, texts = {article.pk for article in removed}, list(changes)
    for start in range(0, len(texts), 500):
        _rewrite({text: changes[text] for text in texts[start : start + 500]}, gone)


def _rewrite(additions: dict[str, bytearray], gone: set[int]) -> None:
    stored = Term.objects.filter(text__in=additions)
    for text, postings in stored.values_list("text", "postings"):
        kept = packed(each for each in unpacked(bytes(postings)) if each[0] not in gone) if gone else postings
        additions[text][:0] = kept
    stored.delete()
    Term.objects.bulk_create(
        Term(text=text, shape=_shape(text, len(text)), postings=bytes(postings))
        for text, postings in additions.items()
        if postings
    )


def _counts(article: Article) -> Counter[str]:
    return terms.counted("\n".join([*[article.title] * TITLE_WEIGHT, article.body]))


def _postings(question: str) -> dict[str, bytes]:
    asked = terms.asked(question)[:MOST_TERMS]
    found = _stored(asked)
    unknown = [term for term in asked if term not in found and _can_be_respelt(term)][:MOST_RESPELT]
    respelt = {term: nearest for term in unknown if (nearest := _nearest(term))}
    found |= _stored(list(respelt.values()))
    return {term: found.get(term, b"") for term in (respelt.get(term, term) for term in asked)}


def _stored(texts: list[str]) -> dict[str, bytes]:
    rows = Term.objects.filter(text__in=texts).values_list("text", "postings")
    return {text: bytes(postings) for text, postings in rows}


def _can_be_respelt(term: str) -> bool:
    return len(term) >= SHORTEST_RESPELT and term.isalpha()


def _nearest(term: str) -> str | None:
    """The indexed word that this one is a slip of the finger away from."""
    slips = 2 if len(term) >= SHORTEST_WITH_TWO_SLIPS else 1
    shapes = [_shape(term, len(term) + more) for more in range(-slips, slips + 1)]
    words = sorted(Term.objects.filter(shape__in=shapes).values_list("text", flat=True))
    match = process.extractOne(term, words, scorer=OSA.distance, score_cutoff=slips)
    return match[0] if match else None


def _shape(term: str, length: int) -> str:
    return f"{term[0]}{length}"
