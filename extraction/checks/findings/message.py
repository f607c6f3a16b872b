"""An e-mail may draw on the whole call and on the usual words of a letter, but may name nothing new."""

from collections.abc import Iterator
from itertools import groupby

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.spelling import is_han, stem, words
from extraction.checks.terms import Term
from extraction.checks.vocabulary import Vocabulary, context, is_its_day, links
from extraction.verdicts import Finding


def check(claim: Claim, subject: str, body: str) -> Iterator[Finding]:
    if words(body) == words(subject):
        yield claim.finding("title_unsupported", phrase("The message only repeats its subject."))
    text = f"{subject}\n{body}"
    yield from links(claim, text)
    terms = claim.script.read(text)
    near = Vocabulary([*claim.clauses, *context(claim)])
    for is_new, places in groupby(range(len(terms)), key=lambda at: _is_new(claim, near, terms, at)):
        run = [terms[at] for at in places]
        if is_new and not _is_grammar(run):
            unsaid = text[run[0].start : run[-1].end][:200]
            message = phrase("The message mentions “%(words)s”, and the call does not.", words=unsaid)
            yield claim.finding("title_unsupported", message)
            return


def _is_new(claim: Claim, near: Vocabulary, terms: list[Term], at: int) -> bool:
    term = terms[at]
    if term.means("number", "date", "period"):
        is_today = any(part.sense.calendar == ("today",) for part in term.parts)
        return not (is_today or near.has_term(terms, at) or is_its_day(claim, term))
    if term.means("concession"):
        return not Vocabulary(claim.clauses).has_term(terms, at)
    if not term.names_something or term.means("letter", "party", "honorific", "idle", "generic", "welcomes"):
        return False
    if term.sense.plain or term.sense.acts & {"send", "contact", "review"}:
        return False
    return not near.has_term(terms, at) and not _is_in_the_call(claim, terms, at)


def _is_grammar(run: list[Term]) -> bool:
    """One Chinese character names nothing, and nor does a lone "kindly" or "outlined"."""
    word = run[0].words[0]
    if (
        len(run) > 1
        or len(run[0].words) > 1
        or not run[0].names_something
        or run[0].means("number", "concession")
    ):
        return False
    return is_han(word) or (word.endswith(("ly", "ed")) and not run[0].tags)


def _is_in_the_call(claim: Claim, terms: list[Term], at: int) -> bool:
    own, folded = terms[at].words, claim.script.folded
    if not is_han(own[0]):
        return all(
            claim.script.offsets_of(stem(word).removesuffix("y").removesuffix("is"), 6) for word in own
        )
    if len(own) > 1:
        return "".join(own) in folded
    pairs = [terms[at - 1].words[-1] + own[0]] if at else []
    pairs += [own[0] + other.words[0] for other in terms[at + 1 : at + 2]]
    return any(pair in folded for pair in pairs)
