"""Who is on a call, and which of them a name means."""

from dataclasses import dataclass

from extraction.call import Call, Side
from extraction.checks.spelling import fold, is_han, words
from extraction.checks.terms import Term, read_terms


@dataclass(frozen=True)
class Person:
    name: str
    side: Side | None = None
    email: str | None = None


class People:
    """The participants, and any other speaker whose label is a name."""

    def __init__(self, call: Call) -> None:
        self._words: dict[Person, list[str]] = {}
        self._by_word: dict[str, list[Person]] = {}
        self._speakers: dict[str | None, Person | None] = {}
        for participant in call.participants:
            self._add(Person(participant.name, participant.side, participant.email))
        listed = {label: self.named(label) for label in {turn.speaker for turn in call.turns if turn.speaker}}
        for label, matches in sorted(listed.items()):
            if not matches:
                matches = self._add(Person(label))
            self._speakers[label] = matches[0] if len(matches) == 1 else None
        self.name_words = {form for name in self._words.values() for form in _forms(name)}

    def speaking_as(self, label: str | None) -> Person | None:
        return self._speakers.get(label)

    def named(self, name: str) -> list[Person]:
        """Everyone that a full name, a first name or "王总" could mean."""
        said = words(name)
        candidates = dict.fromkeys(person for word in said for person in self._by_word.get(word, []))
        if exact := [person for person in candidates if self._words[person] == said]:
            return exact
        bare = _without_honorifics(name)
        return [person for person in candidates if _fits(bare, self._words[person])]

    def called(self, name: Term) -> list[Person]:
        """Everyone that a name in the talk could mean."""
        return self.named(" ".join(name.words))

    def _add(self, person: Person) -> list[Person]:
        if _is_placeholder(person.name) or person in self._words:
            return []
        self._words[person] = words(person.name)
        for word in set(self._words[person]):
            self._by_word.setdefault(word, []).append(person)
        return [person]


def _forms(name: list[str]) -> set[tuple[str, ...]]:
    """The ways a name turns up in speech."""
    han = tuple(word for word in name if is_han(word))
    forms: set[tuple[str, ...]] = {(word,) for word in name if word not in han and len(word) > 1}
    if han:
        forms |= {han, han[-2:], han[:1]}
    return forms


def _without_honorifics(name: str) -> list[str]:
    terms = read_terms(fold(name), 0, len(name))
    titles = [term for term in terms if term.means("honorific")]
    plain = "".join(
        " " if any(t.start <= at < t.end for t in titles) else letter for at, letter in enumerate(name)
    )
    return words(plain)


def _fits(said: list[str], name: list[str]) -> bool:
    if not said:
        return False
    if all(map(is_han, said)):
        han = [word for word in name if is_han(word)]
        return said in (han[: len(said)], han[-len(said) :])
    return set(said) <= set(name)


def _is_placeholder(label: str) -> bool:
    """As "Speaker 1", "SPEAKER_01", "Unknown Speaker" and 说话人 A are."""
    label = label[:200]
    terms = read_terms(fold(label), 0, len(label))
    named = [term for term in terms if term.number is None and not term.means("anonymous", "comma", "gap")]
    if len(named) < len(terms):
        return all(len(term.words[0]) == 1 and term.words[0].isascii() for term in named)
    return not words(label)
