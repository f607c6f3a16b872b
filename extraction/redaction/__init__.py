"""Remove what the CRM does not need from a call or a message, before anything else reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.call import Call
from extraction.readers.limits import MAX_NAME
from extraction.redaction import patterns
from extraction.redaction.numbers import numbers
from extraction.redaction.passwords import passwords
from extraction.redaction.spans import BREAK, Span, plain


@dataclass(frozen=True)
class Redactor:
    phones: bool = False
    emails: bool = False
    terms: Sequence[str] = ()

    def text(self, text: str, *, answering: str = "") -> str:
        """`answering` is what was said just before, which tells a one-time code from an order number."""
        return self._conversation([answering, text])[1]

    def call(self, call: Call) -> Call:
        """The same turns in the same order. Participants keep their addresses, which find the deal."""
        names = self._names(call)
        texts = self._conversation([turn.text for turn in call.turns])
        turns = [
            turn.model_copy(update={"text": text, "speaker": names.get(turn.speaker, turn.speaker)})
            if text != turn.text or turn.speaker in names
            else turn
            for turn, text in zip(call.turns, texts, strict=False)
        ]
        people = [
            each.model_copy(update={"name": names.get(each.name, each.name)}) for each in call.participants
        ]
        title = call.title and self.text(call.title)[:MAX_NAME]
        return call.model_copy(update={"title": title, "turns": turns, "participants": people})

    def _names(self, call: Call) -> dict[str | None, str]:
        """Someone who dials in is named by their number. Numbering keeps two such people apart."""
        redactor = replace(self, emails=False)
        labels = dict.fromkeys(
            [each.name for each in call.participants] + [turn.speaker for turn in call.turns]
        )
        private = [label for label in labels if label and redactor.text(label) != label]
        return {label: f"Unnamed {number}" for number, label in enumerate(private, start=1)}

    def _conversation(self, turns: list[str]) -> list[str]:
        original = BREAK.join(turn.replace(BREAK, " ") for turn in turns)
        pieces, position = [], 0
        for start, end, kind in sorted(
            self._spans(plain(original)), key=lambda span: (span.start, -span.end)
        ):
            if start >= position:
                pieces += [original[position:start], f"[{kind}]"]
            pieces += [f"{BREAK}[{kind}]"] * original.count(BREAK, max(start, position), end)
            position = max(position, end)
        return "".join([*pieces, original[position:]]).split(BREAK)

    def _spans(self, cased: str) -> Iterator[Span]:
        text = cased.lower()
        yield from patterns.keys(cased)
        yield from numbers(text, phones=self.phones)
        yield from passwords(cased, text)
        yield from patterns.terms(text, self.terms)
        if self.emails:
            yield from patterns.emails(text)
