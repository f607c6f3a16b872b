"""What words are about, as keys that can be compared: stems, and for Chinese, pairs of characters."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from extraction.checks.spelling import is_han, stem
from extraction.checks.terms import Term


def keys(terms: Iterable[Term]) -> frozenset[str]:
    found: set[str] = set()
    for run in _runs(terms):
        if not is_han(run[0]):
            found.add(stem(run[0]))
        elif len(run) > 1:
            found.update(map("".join, pairwise(run)))
    return frozenset(found)


def acts(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset().union(*(term.sense.acts for term in terms))


def things(terms: Iterable[Term]) -> frozenset[str]:
    """The kinds of thing named, under which "pricing" and "quote" are one."""
    return frozenset(term.sense.thing for term in terms if term.sense.thing)


def is_topical(term: Term) -> bool:
    """Whether a term tells one promise from another. "Send" does not."""
    if term.sense.thing:
        return True
    return term.names_something and "send" not in term.sense.acts and not term.means("party", "idle")


def _runs(terms: Iterable[Term]) -> Iterator[list[str]]:
    """Each spelled word alone, and each unbroken run of Chinese characters."""
    run: list[str] = []
    for term in terms:
        topical = is_topical(term)
        if topical and is_han(term.words[0]):
            run += term.words
            continue
        if run:
            yield run
            run = []
        if topical:
            yield from ([word] for word in term.words if len(term.words) == 1 or len(word) > 3)
    if run:
        yield run
