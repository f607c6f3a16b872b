"""The labelled claims that the scorecard is fitted to: each either stands, or is undone by what follows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pydantic import ValidationError

from benchmarks.checks_data import Case, Meeting
from benchmarks.dialogues import cases_in
from extraction.call import Turn
from extraction.checks.actions import Judgement, judge
from extraction.checks.aftermath.readings import Reading, after, readings
from extraction.checks.claims import quoted_clauses
from extraction.checks.findings import second_thoughts
from extraction.checks.quotes import Quotes
from extraction.checks.script import Script
from extraction.contract import ACTION, NoAction
from extraction.response import proposed_actions

ROOT = Path(__file__).parents[1]
OTHER_TALK = 24  # turns

# Where each group is, and what a firm and an undone claim in it count for. The aftermath dialogues were
# written to be hard, so their firm claims count for less. The examples are plain, and must all hold.
GROUPS = {
    "cases": ("benchmarks/cases/*.jsonl", 1.0, 2.5),
    "dialogues": ("benchmarks/cases/dialogues/*.txt", 1.0, 2.5),
    "aftermath": ("benchmarks/cases/aftermath/*.txt", 0.4, 1.0),
    "examples": ("tests/extraction/checks/examples/*.txt", 8.0, 8.0),
}
SETTINGS = {"alone": 0.55, "in a meeting": 0.25, "before other business": 0.2}  # shares of that worth
_DOUBTS = frozenset({"no_commitment", "hedged", "conditional", "negated", "retracted", "already_done"})


@dataclass(frozen=True)
class Sample:
    group: str
    source: str
    readings: list[Reading]
    is_undone: bool
    worth: float


def samples(meetings: list[Meeting], random: Random) -> Iterator[Sample]:
    sources = [
        (group, path, cases_in(path))
        for group, (pattern, *_) in GROUPS.items()
        for path in sorted(ROOT.glob(pattern))
    ]
    others = defaultdict(list)
    for case in (case for _, _, cases in sources for case in cases):
        others[case.language].append(case)
    for group, path, cases in sources:
        _, firm_worth, undone_worth = GROUPS[group]
        for case in cases:
            # Other talk follows in a real call, and must neither raise a doubt nor drown one.
            settings = {
                "alone": case,
                "in a meeting": case.buried_in(
                    _some_turns(random.choice(meetings), random), same_voices=True
                ),
                "before other business": _followed_by(case, random.choice(others[case.language])),
            }
            for entry, is_undone in _labelled(case, all_undone=group == "aftermath"):
                for name, setting in settings.items():
                    judgement = _judged(Script(setting.call), entry)
                    if judgement and (read := list(readings(judgement.claim, after(judgement.claim)))):
                        worth = SETTINGS[name] * (undone_worth if is_undone else firm_worth)
                        yield Sample(f"{group}, {name}", path.name, read, is_undone, worth)


def _some_turns(meeting: Meeting, random: Random) -> list[Turn]:
    start = random.randrange(max(len(meeting.call.turns) - OTHER_TALK, 1))
    return list(meeting.call.turns[start : start + OTHER_TALK])


def _followed_by(case: Case, other: Case) -> Case:
    """The same people go on to another case, whose promise may well be taken back."""
    ours, theirs = (list(dict.fromkeys(turn.speaker for turn in each.call.turns)) for each in (case, other))
    more = [Turn(speaker=ours[theirs.index(t.speaker) % len(ours)], text=t.text) for t in other.call.turns]
    return replace(case, call=case.call.model_copy(update={"turns": [*case.call.turns, *more]}))


def _labelled(case: Case, *, all_undone: bool) -> Iterator[tuple[object, bool]]:
    """A bad action counts as undone where it is labelled so, or where no rule faults its own sentence."""
    script = Script(case.call)
    entries = proposed_actions(case.response) if case.expected else []
    labels = case.expected[:1] if case.kind == "duplicate" else case.expected  # a repeat is not undone
    for entry, expected in zip(entries, labels, strict=False):
        judgement = _judged(script, entry) if expected["verdict"] != "refused" else None
        if not judgement:
            continue
        if expected["verdict"] == "clean":
            yield entry, False
        elif all_undone or case.kind == "retracted" or _only_what_follows_is_wrong(judgement):
            yield entry, True


def _only_what_follows_is_wrong(judgement: Judgement) -> bool:
    last = judgement.claim.script.sentence(judgement.claim.clauses[-1].sentence)[-1]
    end = judgement.claim.script.spans(last.start, last.end)[-1]
    codes = _DOUBTS if judgement.claim.commitment else _DOUBTS - {"no_commitment"}
    weighed = list(second_thoughts.check(judgement.claim, []))  # A label must not hang on the old points.
    spans = [
        found.span if found.code in codes else None for found in judgement.findings if found not in weighed
    ]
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
