"""The words that the checks know. Each TOML file in this folder is one language.

A list holds phrases separated by commas or lines. `(a|b)` is a choice, `[a|b]` an optional one, and
`#` starts a comment. The longest phrase wins, so "no problem" is never read as "no". All languages
are read at once, because calls mix them.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Literal

from core.values import Value
from extraction.checks.languages.tags import Reaction, Tag
from extraction.checks.spelling import stem, words

__all__ = ["Sense", "Tag", "lexicon"]

_CHOICE = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")


class Language(Value):
    fillers: str
    pointers: str
    strangers: str = ""
    spellings: dict[str, str] = {}
    words: dict[Tag, str]
    reactions: dict[Reaction, str] = {}
    verbs: dict[str, str]
    things: dict[str, str]
    calendar: dict[str, str]
    currencies: dict[str, str]
    numbers: dict[str, int]
    ordinals: dict[str, int] = {}
    number_parts: dict[Literal["point", "and", "half", "one"], str]


@dataclass(slots=True)
class Sense:
    """All that the languages say about one phrase."""

    tags: frozenset[Tag] = frozenset()
    acts: frozenset[str] = frozenset()
    thing: str | None = None
    plain: str | None = None  # "send", for "sending"
    calendar: tuple[str, ...] | None = None
    currencies: frozenset[str] = frozenset()


@dataclass(slots=True)
class Entry:
    """A node of the phrase tree: what the words so far mean, and the words that may follow."""

    sense: Sense | None = None
    then: dict[str, "Entry"] = field(default_factory=dict)


class Lexicon:
    def __init__(self, languages: list[Language]) -> None:
        self.phrases: dict[str, Entry] = {}
        self.fillers = {filler for language in languages for filler in words(language.fillers)}
        self.pointers = {word.strip() for language in languages for word in _expand(language.pointers)}
        self.strangers = {word for language in languages for word in words(language.strangers)}
        self.spellings = {
            short: full.split() for language in languages for short, full in language.spellings.items()
        }
        self.numbers = {word: n for language in languages for word, n in language.numbers.items()}
        self.ordinals = {word: n for language in languages for word, n in language.ordinals.items()}
        self.number_parts = {
            word: part
            for language in languages
            for part, listed in language.number_parts.items()
            for word in words(listed)
        }
        self.number_words = {*self.numbers, *self.ordinals, *self.number_parts}
        self.endings: defaultdict[Tag, set[str]] = defaultdict(set)  # the last two words of each phrase
        self.verb_stems: dict[str, Sense] = {}
        self.things: dict[str, list[str]] = {}
        self._reactions: defaultdict[tuple[str, ...], set[Reaction]] = defaultdict(set)  # and their starts
        for language in languages:
            self._learn(language)

    def spell_out(self, word: str) -> list[str]:
        """A contraction as its words: "I'll" is "i will"."""
        if word in self.spellings:
            return self.spellings[word]
        if "'" in word:
            for ending in (word[-3:], word[-2:]):
                if "'" in ending and ending in self.spellings:
                    return [word.removesuffix(ending), *self.spellings[ending]]
        return [word]

    def reactions_in(self, said: tuple[str, ...]) -> set[Reaction]:
        """Unlike other phrases, these may overlap."""
        found: set[Reaction] = set()
        for start, word in enumerate(said):
            end, reactions = start + 1, self._reactions.get((word,))
            while reactions is not None and end <= len(said):
                found |= reactions
                end += 1
                reactions = self._reactions.get(said[start:end])
        return found

    def _learn(self, language: Language) -> None:
        for tag, listed in language.words.items():
            for phrase, sense in zip(_expand(listed), self._senses(listed), strict=True):
                sense.tags |= {tag}
                self.endings[tag].add(" ".join(words(phrase)[-2:]))
        for reaction, listed in language.reactions.items():
            for spelled in map(self._spelled, _expand(listed)):
                for length in range(1, len(spelled)):
                    self._reactions.setdefault(spelled[:length], set())
                self._reactions[spelled].add(reaction)
        for act, listed in language.verbs.items():
            for verb, sense in zip(map(str.strip, _expand(listed)), self._senses(listed), strict=True):
                sense.tags |= {"verb"}
                sense.acts |= {act}
                ongoing = self.verb_stems.setdefault(
                    stem(verb), Sense(sense.tags & {"verb", "sends"}, plain=verb)
                )
                ongoing.acts |= {act}
        for thing, listed in language.things.items():
            self.things.setdefault(thing, []).extend(name.strip() for name in _expand(listed))
            for sense in self._senses(listed):
                sense.thing = thing
        for meaning, listed in language.calendar.items():
            for sense in self._senses(listed):
                sense.calendar = tuple(meaning.split())
        for code, listed in language.currencies.items():
            for sense in self._senses(listed):
                sense.currencies |= {code}

    def _senses(self, listed: str) -> Iterator[Sense]:
        for phrase in _expand(listed):
            entry = Entry(then=self.phrases)
            for word in self._spelled(phrase):
                entry = entry.then.get(word) or entry.then.setdefault(word, Entry())
            entry.sense = entry.sense or Sense()
            yield entry.sense

    def _spelled(self, phrase: str) -> tuple[str, ...]:
        return tuple(spelled for word in words(phrase) for spelled in self.spell_out(word))


def _expand(listed: str) -> Iterator[str]:
    for line in listed.splitlines():
        for pattern in line.partition("#")[0].split(","):
            choices = [_choices(piece) for piece in _CHOICE.split(pattern)]
            yield from filter(str.strip, map("".join, product(*choices)))


def _choices(piece: str) -> list[str]:
    if piece.startswith("("):
        return piece[1:-1].split("|")
    if piece.startswith("["):
        return [*piece[1:-1].split("|"), ""]
    return [piece]


@cache
def lexicon() -> Lexicon:
    sources = sorted(files(__name__).iterdir(), key=lambda source: source.name)
    return Lexicon(
        [
            Language.model_validate(tomllib.loads(source.read_text(encoding="utf-8")))
            for source in sources
            if source.name.endswith(".toml")
        ]
    )
