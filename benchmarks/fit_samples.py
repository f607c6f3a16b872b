"""The labelled claims that the scorecard is fitted to: each either stands, or is undone by what follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from pydantic import ValidationError

from benchmarks.checks_data import Case, Meeting, read_cases, talk
from benchmarks.dialogues import read_dialogues
from extraction.checks.actions import Judgement, judge
from extraction.checks.aftermath.readings import Reading, readings
from extraction.checks.claims import quoted_clauses
from extraction.checks.quotes import Quotes
from extraction.checks.script import Script
from extraction.contract import ACTION, NoAction
from extraction.response import proposed_actions

ROOT = Path(__file__).parents[1]
OTHER_TALK = 2_000  # words

# Where each group is, and what a firm and an undone claim in it count for. The aftermath dialogues were
# written to be hard, so their firm claims count for less. The examples are plain, and must all hold.
GROUPS = {
    "cases": ("benchmarks/cases/*.jsonl", 1.0, 2.5),
    "aftermath": ("benchmarks/cases/aftermath/*.txt", 0.4, 1.0),
    "examples": ("tests/extraction/checks/examples/*.txt", 8.0, 8.0),
}
BURIED_WORTH = 0.25


@dataclass(frozen=True)
class Sample:
    group: str
    source: str
    readings: list[Reading]
    is_undone: bool
    worth: float


def samples(meetings: list[Meeting], random: Random) -> Iterator[Sample]:
    for group, (pattern, firm_worth, undone_worth) in GROUPS.items():
        for path in sorted(ROOT.glob(pattern)):
            cases = read_cases(path) if group == "cases" else [d.as_case() for d in read_dialogues(path)]
            for case in cases:
                for read, is_undone in _claims(case, all_undone=group == "aftermath"):
                    yield Sample(group, path.name, read, is_undone, undone_worth if is_undone else firm_worth)
                if group == "cases" and any(action["verdict"] == "clean" for action in case.expected):
                    buried = case.buried_in(talk(meetings, OTHER_TALK, random), same_voices=True)
                    firm = (read for read, is_undone in _claims(buried) if not is_undone)
                    yield from (Sample("buried", path.name, read, False, BURIED_WORTH) for read in firm)


def _claims(case: Case, *, all_undone: bool = False) -> Iterator[tuple[list[Reading], bool]]:
    """A bad action counts as undone where it is labelled so, or where nothing is wrong up to its last word."""
    script = Script(case.call)
    entries = proposed_actions(case.response) if case.expected else []
    for entry, expected in islice(
        zip(entries, case.expected, strict=True), 1 if case.kind == "duplicate" else None
    ):
        judgement = _judged(script, entry) if expected["verdict"] != "refused" else None
        if not judgement or not (read := list(readings(judgement.claim))):
            continue
        if expected["verdict"] == "clean":
            yield read, False
        elif all_undone or case.kind == "retracted" or _only_what_follows_is_wrong(judgement):
            yield read, True


def _only_what_follows_is_wrong(judgement: Judgement) -> bool:
    last = judgement.claim.clauses[-1]
    end = judgement.claim.script.spans(last.start, last.end)[-1]
    spans = [finding.span for finding in judgement.findings]
    return all(span and (span.turn, span.start) >= (end.turn, end.end) for span in spans)


def _judged(script: Script, entry: object) -> Judgement | None:
    try:
        action = ACTION.validate_python(entry)
    except ValidationError:
        return None
    found = [Quotes(script).find(quote) for quote in action.evidence]
    if isinstance(action, NoAction) or not all(places and places[0].exact for places in found):
        return None
    quoted = quoted_clauses(script, [places[0] for places in found])
    return judge(script, action, quoted) if quoted else None
