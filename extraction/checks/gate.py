"""From a response's entries to verdicts: the contract, then the quotes, then the checks."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from pydantic import ValidationError

from core.values import Phrase, phrase
from extraction.checks.actions import Judgement, judge
from extraction.checks.claims import Claim, quoted_clauses
from extraction.checks.findings import duplicate, unaccounted
from extraction.checks.foreign import foreign_talk
from extraction.checks.quotes import Place, Quotes
from extraction.checks.script import Script
from extraction.contract import (
    ACTION,
    ACTION_TYPES,
    MAX_QUOTE_LENGTH,
    MAX_QUOTES,
    Action,
    NoAction,
    UpdateOpportunity,
)
from extraction.verdicts import CheckedAction, Finding, FindingCode, Span

_MAX_READINGS = 4  # of a quote that the call has more than once


class Gate:
    """Checks the actions of one response, in order."""

    def __init__(self, script: Script, entries: Sequence[object] = ()) -> None:
        self._script = script
        self._quotes = Quotes(self._script)
        self._proposes_a_write = any(_type_of(entry) not in {"no_action", None} for entry in entries)
        self._commitments: list[Claim] = []
        self._updated: set[str] = set()

    def check(self, entry: object, *, remember: bool = True) -> CheckedAction:
        """With `remember`, a later action that repeats this one is a duplicate."""
        try:
            action = ACTION.validate_python(entry)
        except ValidationError as error:
            return refusal(entry, _breach(error), self._spans_of_broken(entry))
        found = [self._quotes.find(quote) for quote in action.evidence]
        missing = [quote for quote, places in zip(action.evidence, found, strict=True) if not places]
        readings = self._readings([places for places in found if places], getattr(action, "owner", None))
        if missing:
            findings = [
                _finding("quote_not_found", phrase("Not in the call: “%(words)s”", words=q[:200]))
                for q in missing
            ]
            return self._result(action, readings[0], findings, refused=True)
        if isinstance(action, NoAction):
            message = phrase("The model says that there is nothing to do, and also proposes an action.")
            contradictions = [_finding("contradicted", message)] if self._proposes_a_write else []
            return self._result(action, readings[0], contradictions)
        judged = [
            (places, judge(self._script, action, quoted))
            for places in readings
            if (quoted := quoted_clauses(self._script, places))
        ]
        if not judged:
            return self._result(
                action, readings[0], [_finding("no_commitment", phrase("The quotes hold no words."))]
            )
        places, judgement = min(judged, key=lambda pair: _misfit(pair[1]))
        findings = [*judgement.findings, *self._repeats(action, judgement.claim)]
        if remember and isinstance(action, UpdateOpportunity):
            self._updated.add(action.field)
        elif remember:
            self._commitments.append(judgement.claim)
        return self._result(action, places, findings, **judgement.fields)

    def _readings(self, found: list[list[Place]], owner: str | None) -> list[list[Place]]:
        """Ways to place the quotes: the rarest at each place, the owner's first, and the others near it."""
        if not found:
            return [[]]
        script = self._script
        owners = script.people.named(owner) if owner else []

        def is_anothers(place: Place) -> bool:
            return (
                script.people.speaking_as(script.call.turns[script.turn_at(place.start)].speaker)
                not in owners
            )

        rarest = min(found, key=lambda places: (len(places), places[0].start - places[0].end))
        anchors = sorted(rarest, key=is_anothers)[:_MAX_READINGS]
        return [
            [min(places, key=lambda place: _distance(anchor, place)) for places in found]
            for anchor in anchors
        ]

    def _repeats(self, action: Action, claim: Claim) -> list[Finding]:
        if isinstance(action, UpdateOpportunity):
            repeated = action.field in self._updated
            return (
                [claim.finding("duplicate", phrase("An earlier action updates the same field."))]
                if repeated
                else []
            )
        return list(duplicate.check(claim, self._commitments))

    def _result(
        self,
        action: Action,
        places: list[Place],
        findings: list[Finding],
        *,
        refused: bool = False,
        **fields: object,
    ) -> CheckedAction:
        if not refused:
            findings = _first_of_each([*self._inexact(places), *self._of_the_language, *findings])
        if isinstance(action, UpdateOpportunity):
            fields["field"] = action.field
        verdict = "refused" if refused else "doubtful" if findings else "clean"
        return CheckedAction.model_validate(
            {
                "action_type": action.action_type,
                "verdict": verdict,
                "findings": findings,
                "evidence": self._spans(places),
                **fields,
            }
        )

    @cached_property
    def _of_the_language(self) -> list[Finding]:
        said = foreign_talk(self._script)
        return [unaccounted.unknown_language(Claim(self._script, [said], [said]), said)] if said else []

    def _inexact(self, places: list[Place]) -> Iterable[Finding]:
        for place in places:
            if not place.exact:
                words = self._script.text[place.start : place.end].replace("\n", " ")[:200]
                message = phrase("The model's quote differs from what was said: “%(words)s”", words=words)
                yield Finding(code="inexact_quote", phrase=message, span=self._spans([place])[0])

    def _spans(self, places: Iterable[Place]) -> list[Span]:
        return [
            span for place in dict.fromkeys(places) for span in self._script.spans(place.start, place.end)
        ]

    def _spans_of_broken(self, entry: object) -> list[Span]:
        evidence = entry.get("evidence") if isinstance(entry, dict) else None
        quotes = evidence[:MAX_QUOTES] if isinstance(evidence, list) else [evidence]
        usable = [quote for quote in quotes if isinstance(quote, str) and len(quote) <= MAX_QUOTE_LENGTH]
        return self._spans(
            self._readings([places for quote in usable if (places := self._quotes.find(quote))], None)[0]
        )


def refusal(entry: object, reason: Phrase, evidence: Sequence[Span] = ()) -> CheckedAction:
    findings = [_finding("contract", reason)]
    return CheckedAction(
        action_type=_type_of(entry), verdict="refused", findings=findings, evidence=list(evidence)
    )


def _type_of(entry: object) -> str | None:
    named = entry.get("action_type") if isinstance(entry, dict) else None
    return named if isinstance(named, str) and named in ACTION_TYPES else None


def _breach(error: ValidationError) -> Phrase:
    problem = error.errors(include_input=False, include_url=False)[0]
    if problem["type"].startswith("union_tag") or not problem["loc"]:
        return phrase("This is not one of the four types of action.")
    name = str(problem["loc"][min(1, len(problem["loc"]) - 1)])[:80].encode(errors="replace").decode()
    if problem["type"] == "missing":
        return phrase("The action has no “%(field)s”.", field=name)
    if problem["type"] == "extra_forbidden":
        return phrase("The action has a field that it may not have: “%(field)s”.", field=name)
    return phrase("“%(field)s” breaks the contract: %(problem)s.", field=name, problem=problem["msg"])


def _misfit(judgement: Judgement) -> int:
    """Among the places of a repeated quote, the one meant is where the owner, title and date fit."""
    return sum(finding.code.endswith("_unsupported") for finding in judgement.findings)


def _distance(anchor: Place, place: Place) -> int:
    """An answer follows its request, so a place before the anchor counts as further."""
    return (
        place.start - anchor.start
        if place.start >= anchor.start
        else 3 * max(anchor.start - place.end, 1) + 80
    )


def _finding(code: FindingCode, message: Phrase) -> Finding:
    return Finding(code=code, phrase=message)


def _first_of_each(findings: list[Finding]) -> list[Finding]:
    return list({finding.code: finding for finding in reversed(findings)}.values())[::-1]
