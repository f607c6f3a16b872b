"""What words are about, as keys that can be compared: stems, and for Chinese, pairs of characters."""

from collections.abc import Iterable
from itertools import dropwhile, takewhile

from extraction.checks.languages.tags import CONTENT
from extraction.checks.spelling import is_han, stem
from extraction.checks.terms import Term

_TOPICAL = CONTENT - {"party", "idle", "honorific"}


def keys(terms: Iterable[Term]) -> frozenset[str]:
    found: set[str] = set()
    previous = ""  # the Chinese character before, in an unbroken run
    for term in terms:
        if term.tags and not ((term.tags <= _TOPICAL or term.sense.thing) and is_topical(term)):
            previous = ""
            continue
        for word in term.words:
            if not word.isascii() and is_han(word):
                if previous:
                    found.add(previous + word)
                previous = word
            else:
                previous = ""
                if len(term.words) == 1 or len(word) > 3:
                    found.add(stem(word))
    return frozenset(found)


def acts(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset().union(*[term.sense.acts for term in terms])


def things(terms: Iterable[Term]) -> frozenset[str]:
    """The kinds of thing named, under which "pricing" and "quote" are one."""
    return frozenset([term.sense.thing for term in terms if term.sense.thing])


def is_topical(term: Term) -> bool:
    """Whether a term tells one promise from another. "Send" does not."""
    if not term.tags or term.sense.thing:
        return True
    return term.tags <= _TOPICAL and "send" not in term.sense.acts


def head(title: list[Term]) -> frozenset[str]:
    """What a title's thing is called for short: "report", in "Send the usage report to the board"."""
    after_the_verb = dropwhile(lambda term: not is_topical(term), title[1:])
    name = [term for term in takewhile(is_topical, after_the_verb) if not term.means("generic")]
    return keys(name[-1:] or title)
