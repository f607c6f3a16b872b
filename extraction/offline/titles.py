"""A title from the speaker's own words: "I'll get it to you Friday" becomes "Get the quote to Tom"."""

from itertools import islice, pairwise, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment
from extraction.checks.languages import Tag
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.checks.topics import is_topical, keys
from extraction.offline.proposals import text_of

_MAX_TERMS = 24
_SHORTEST = 3
_LONG = 10
_DANGLING: tuple[Tag, ...] = (
    "and",
    "preposition",
    "opener",
    "thanks",
    "determiner",
    "asks",
    "softener",
    "alternative",
)


def title_of(claim: Claim) -> str | None:
    """None where the words name nothing to do, as in a bare "I'll do that"."""
    found = claim.commitment
    assert found
    if claim.request and claim.request is not found and not object_of(found):
        found = claim.request
    pieces = _pieces(claim, found)
    if not pieces or (found.verb and not found.verb.means("verb") and not claim.times):
        return None
    title = pieces[0]
    for piece in pieces[1:]:
        title += piece if is_han(piece) or is_han(title[-1]) else f" {piece}"
    return (title[0].upper() + title[1:])[:200]


def _pieces(claim: Claim, found: Commitment) -> list[str]:
    terms = _trimmed([term for term in _main_part(found.rest[:_MAX_TERMS]) if not _is_left_out(term)])
    is_named = bool(object_of(found))
    thing = [] if is_named else _antecedent(claim, found)
    if not is_named and not thing and not (found.acts & {"contact", "meet"} and claim.times):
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
        if found.clause.is_han and terms and terms[-1] is not found.verb:
            pieces.insert(0, f"把{_words(claim, thing)}")
        else:
            pieces.append(_words(claim, thing))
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
    if term.words == ("your",) and found.kind != "request":
        return "their"
    if term.words in {("your",), ("my",)}:
        return "the"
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
    takes_a_receiver = found.clause.is_han and at > 0 and terms[at - 1].words in {("发",), ("寄",), ("传",)}
    return ("给" if takes_a_receiver else "") + _other_party(claim, found)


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


def object_of(found: Commitment) -> frozenset[str]:
    """What the act is done to. There is none in "send that in writing"."""
    rest = [term for term in found.rest if term is not found.verb and not term.means("to_you", "to_me")]
    if rest and rest[0].means("pronoun") and not found.clause.is_han:
        is_a_name = any(
            is_topical(term) and not (term.means("verb") and len(term.words) > 1) for term in rest[1:2]
        )
        return keys(rest) if rest[0].means("determiner") and is_a_name else frozenset()
    return keys(rest)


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
    named = (name for clause in islice(claim.script.before(found.clause), 6) for name in _names(clause))
    if found.acts & {"schedule", "meet"} and not found.acts & {"send"}:
        return next((name for name in named if first(name, "event")), [])
    return next(named, [])


def _names(clause: Clause) -> list[list[Term]]:
    """The things that a clause names, the last first. Not "the area" in "listings in the area"."""
    found = []
    for at, term in enumerate(clause.terms):
        is_a_place = (
            at > 0 and clause.terms[at - 1].means("preposition") and not clause.terms[at - 1].means("purpose")
        )
        if term.means("determiner") and not is_a_place:
            nouns = list(takewhile(is_topical, clause.terms[at + 1 : at + 7]))
            found += [[term, *nouns]] if nouns else []
    return found[::-1]


def _main_part(terms: list[Term]) -> list[Term]:
    """Without a long tail, as in "…case studies that demonstrate how…"."""
    for at, (term, following) in enumerate(pairwise(terms)):
        opens_a_tail = term.means("alternative", "relative") or (
            term.means("infinitive") and following.means("verb")
        )
        if opens_a_tail and at >= _SHORTEST and len(terms) > _LONG and keys(terms[1:at]):
            return terms[:at]
    return terms


def _is_left_out(term: Term) -> bool:
    return term.means("date", "courtesy", "quote", "gap", "hedge") or (
        term.means("adverb") and not term.means("verb")
    )


def _trimmed(terms: list[Term]) -> list[Term]:
    while len(terms) > 1 and _dangles(terms[-2], terms[-1]):
        terms = terms[:-1]
    return terms


def _dangles(previous: Term, last: Term) -> bool:
    if last.means("to_me") and previous.means("source"):  # "…from me"
        return True
    if is_han(last.words[0]) and last.means("function", "yes", "negation"):
        is_a_result = previous.means("verb") and last.means("undertakes")  # 开好
        return not is_a_result and not last.means("to_you", "verb")
    return last.means(*_DANGLING, "relative") and not last.means("pronoun", "to_you", "verb")


def _words(claim: Claim, terms: list[Term]) -> str:
    return text_of(claim.script, terms[0].start, terms[-1].end) if terms else ""
