"""Words in a language that the checks do not know, where a "no" or an "if" would go unheard."""

import re

from extraction.checks.clauses import Clause
from extraction.checks.languages import lexicon
from extraction.checks.script import Script
from extraction.checks.spelling import HAN, WORDS, is_han

_SAMPLES = 8  # places in a call
_TURNS = 6
_REACH = 600  # characters
_OTHER_ALPHABET = re.compile(rf"[^\W\d\x00-\u036f{HAN}]")


def is_foreign(script: Script, clause: Clause) -> bool:
    if clause.has("foreign"):
        return True
    unknown = _unknown(clause)
    if not unknown:
        return False
    if any(map(_OTHER_ALPHABET.match, unknown)):
        return True
    beside = script.sentence(clause.sentence)[max(clause.place - 2, 0) : clause.place + 3]
    if len(lexicon().strangers.intersection(word for said in beside for word in _unknown(said))) > 1:
        return True
    known = sum(
        len(term.words) for term in clause.terms if term.tags - {"name", "number"} or is_han(term.words[0])
    )
    return len(unknown) >= 5 + 4 * known


def shows_another_language(clause: Clause) -> bool:
    return any(word in lexicon().strangers or not word.isascii() for word in _unknown(clause))


def foreign_after(script: Script, clause: Clause) -> list[Clause]:
    """The next few turns, if their text has a sign of another language. Most never need parsing."""
    end = min(script.start_of(clause.turn + _TURNS + 1), clause.end + _REACH)
    text = script.folded[clause.end : end]
    has_a_sign = not lexicon().strangers.isdisjoint(WORDS.findall(text)) or _OTHER_ALPHABET.search(text)
    return script.clauses(clause.end, end) if has_a_sign else []


def foreign_talk(script: Script) -> Clause | None:
    """Where half of a call or more is foreign, as far as a few places show, the first such words."""
    offsets = (len(script.text) * (2 * n + 1) // (2 * _SAMPLES) for n in range(_SAMPLES))
    sampled = [clause for at in offsets for clause in script.clauses(at, at + 1)]
    foreign = [clause for clause in sampled if is_foreign(script, clause)]
    return foreign[0] if foreign and 2 * len(foreign) >= len(sampled) else None


def _unknown(clause: Clause) -> list[str]:
    return [term.words[0] for term in clause.terms if not term.tags and not is_han(term.words[0])]
