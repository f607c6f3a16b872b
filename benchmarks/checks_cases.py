"""How often the checks and the offline extractor are right on labelled cases.

python -m benchmarks.checks_cases CASES... [--ami meetings.jsonl]

A file holds JSON Lines, or the one-line calls of dialogues.py.
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.checks_data import AN_HOUR, Case, differs, read_meetings, share, talk
from benchmarks.dialogues import cases_in
from extraction.call import Call
from extraction.checks import same_thing, verify
from extraction.offline import propose
from extraction.response import proposed_actions
from extraction.verdicts import CheckedAction

Task = tuple[str, CheckedAction]  # with its title


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--ami", type=Path, help="also bury each case in an hour of these meetings")
    args = parser.parse_args()
    cases = [case for path in args.cases for case in cases_in(path)]
    meetings = read_meetings(args.ami) if args.ami else []
    for language in sorted({case.language for case in cases}):
        own = [case for case in cases if case.language == language]
        print(f"{language}, alone: {score(own)}")
        for same_voices in (False, True) if meetings else ():
            random = Random(0)
            buried = [c.buried_in(talk(meetings, AN_HOUR, random), same_voices=same_voices) for c in own]
            voices = "the same" if same_voices else "other"
            print(f"{language}, in an hour of talk by {voices} speakers: {score(buried)}")
        found = [was_found for case in own for was_found in found_offline(case)]
        print(f"{language}, firm tasks found offline, with owner and date: {share(sum(found), len(found))}")


def score(cases: list[Case]) -> str:
    count = Counter(outcome for case in cases for outcome in case.outcomes())
    labels = Counter(action["verdict"] == "clean" for case in cases for action in case.expected)
    return (
        f"wrongly clean {count['unsafe']} ({labels[False]} bad actions), otherwise wrong {count['wrong']}, "
        f"firm and clean {share(count['passed'], labels[True])}"
    )


def found_offline(case: Case) -> list[bool]:
    """For each firm task of a case, whether the extractor proposes it, with its owner and its date."""
    proposed = _tasks(case.call, propose(case.call))
    labelled = _tasks(case.call, case.response)
    return [
        any(
            not differs(case.expected[n], task[1]) and _is_the_same(given, task) for task in proposed.values()
        )
        for n, given in labelled.items()
        if case.expected[n]["verdict"] == "clean"
    ]


def _tasks(call: Call, response: object) -> dict[int, Task]:
    checked = verify(call, response).actions
    entries = proposed_actions(response) if checked else []
    return {
        n: (str(entry.get("title")), action)
        for n, (entry, action) in enumerate(zip(entries, checked, strict=True))
        if isinstance(entry, dict) and action.action_type == "create_task"
    }


def _is_the_same(one: Task, other: Task) -> bool:
    """From the same turn or, as when a promise is made twice, for the same thing."""
    ours, theirs = ({span.turn for span in action.evidence} for _, action in (one, other))
    return bool(ours & theirs) or same_thing(one[0], other[0])


if __name__ == "__main__":
    main()
