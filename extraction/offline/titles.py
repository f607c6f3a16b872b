"""A task's title, from the speaker's own words: "I'll get it to you Friday" becomes "Get the quote to Tom"."""

from itertools import islice, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.checks.topics import is_topical, keys
from extraction.offline.proposals import text_of

_MAX_TERMS = 24
_PARTICLES = {"吧", "吗", "啊", "呀", "哈", "哦", "呢", "啦", "嘛", "呗", "一下", "行", "好", "可以", "不"}


def title_of(claim: Claim) -> str | None:
    """None where the words name nothing to do, as in a bare "I'll do that"."""
    found = claim.commitment
    assert found
    if claim.request and claim.request is not found and not _object(found):
        found = claim.request
    pieces = _pieces(claim, found)
    if not pieces or (found.verb and not found.verb.means("verb") and not claim.times):
        return None
    title = pieces[0]
    for piece in pieces[1:]:
        title += piece if is_han(piece) or is_han(title[-1]) else f" {piece}"
    return (title[0].upper() + title[1:])[:200]


def _pieces(claim: Claim, found: Commitment) -> list[str]:
    terms = _trimmed([term for term in found.rest[:_MAX_TERMS] if not _is_left_out(term)])
    thing = [] if _object(found) else _antecedent(claim, found)
    if not _object(found) and not thing and not (found.acts & {"contact", "meet"} and claim.times):
        return []
    pieces: list[str] = []
    if found.verb is None:
        pieces.append("发送" if found.clause.is_han else "Send")
    elif found.verb not in found.rest:
        pieces.append(_words(claim, [found.verb]))
    run: list[Term] = []
    for at, term in enumerate(terms):
        replacement = _replacement(claim, found, terms, at, thing)
        if run and (replacement is not None or found.rest.index(term) != found.rest.index(run[-1]) + 1):
            pieces.append(_words(claim, run))
            run = []
        if replacement is None:
            run.append(term)
        else:
            pieces.append(replacement)
    pieces.append(_words(claim, run))
    if thing and not first(terms, "pronoun"):
        pieces.insert(
            0 if found.clause.is_han else len(pieces),
            ("把" if found.clause.is_han else "") + _words(claim, thing),
        )
    return [piece for piece in pieces if piece]


def _replacement(
    claim: Claim, found: Commitment, terms: list[Term], at: int, thing: list[Term]
) -> str | None:
    """What stands for "it", "you" and "me" once the words are out of the conversation."""
    term, ahead = terms[at], terms[at + 1 : at + 2]
    if thing and term is first(terms, "pronoun"):
        return _words(claim, thing)
    if term is found.verb and term.words[0].endswith("ing"):
        return term.sense.plain
    if not term.means("to_you", "to_me"):
        return None
    if (
        not found.clause.is_han
        and at == 1
        and "send" in found.acts
        and (first(ahead, "determiner", "pronoun"))
    ):
        return ""
    if term.words == ("your", "way"):
        return ""
    return _other_party(claim, found)


def _other_party(claim: Claim, found: Commitment) -> str:
    people = claim.script.people
    if found.kind == "request" and (asker := people.speaking_as(found.clause.speaker)):
        return asker.name
    own, owner = claim.clauses[0], people.speaking_as(claim.speaker)
    for clause in (*islice(claim.script.before(own), 8), *islice(claim.script.after(own), 8)):
        person = people.speaking_as(clause.speaker)
        if person and owner and person != owner and (person.side is None or person.side != owner.side):
            return person.name
    return "对方" if own.is_han else "them"


def _object(found: Commitment) -> frozenset[str]:
    return keys(term for term in found.rest if term is not found.verb)


def _antecedent(claim: Claim, found: Commitment) -> list[Term]:
    """The last thing named before the promise."""
    if found.clause.is_han:
        fronted = [term for term in found.clause.body if term.start < found.opening.start]
        before = [
            clause
            for clause in islice(claim.script.before(found.clause), 1)
            if clause.sentence == found.clause.sentence
        ]
        terms = fronted or [
            term for clause in before if not clause.has("subject", "auxiliary") for term in clause.body
        ]
        return terms if keys(terms) and len(terms) <= 14 else []
    if not first(found.rest, "pronoun"):
        return []
    return next(filter(None, map(_last_noun_phrase, islice(claim.script.before(found.clause), 5))), [])


def _last_noun_phrase(clause: Clause) -> list[Term]:
    phrases = []
    for at, term in enumerate(clause.terms):
        if term.means("determiner") and not (phrases and clause.terms[at - 1].means("preposition")):
            nouns = list(takewhile(is_topical, clause.terms[at + 1 : at + 7]))
            phrases += [[term, *nouns]] if nouns else []
    return phrases[-1] if phrases else []


def _is_left_out(term: Term) -> bool:
    return term.means("date", "courtesy", "quote", "gap", "hedge") or (
        term.means("adverb") and not term.means("verb")
    )


def _trimmed(terms: list[Term]) -> list[Term]:
    while len(terms) > 1 and (
        terms[-1].means("and", "preposition", "opener", "thanks") or "".join(terms[-1].words) in _PARTICLES
    ):
        terms = terms[:-1]
    return (
        terms[:-2]
        if [term.words for term in terms[-2:]] in ([("from",), ("me",)], [("from",), ("us",)])
        else terms
    )


def _words(claim: Claim, terms: list[Term]) -> str:
    return text_of(claim.script, terms[0].start, terms[-1].end) if terms else ""
