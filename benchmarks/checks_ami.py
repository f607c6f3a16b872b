"""The checks and the offline extractor on real speech: the AMI meeting corpus.

python -m benchmarks.checks_ami meetings.jsonl
"""

from argparse import ArgumentParser
from pathlib import Path
from random import Random

from benchmarks.checks_data import Meeting, read_meetings, share, task
from extraction.checks import verify
from extraction.checks.gate import Gate
from extraction.checks.script import Script
from extraction.offline import propose

TRIED_IN_A_MEETING = 50
SHORTEST = 5  # words; "Yeah." is too easy to stop


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path)
    meetings = read_meetings(parser.parse_args().meetings)
    random = Random(0)
    passed = [is_clean for meeting in meetings for is_clean in random_tasks(meeting, random)]
    print(f"tasks quoting a random unlabelled utterance that are clean: {share(sum(passed), len(passed))}")
    quoted = [quoted_offline(meeting) for meeting in meetings]
    right = sum(len(turns & meeting.actions) for turns, meeting in zip(quoted, meetings, strict=True))
    proposed, labelled = sum(map(len, quoted)), sum(len(meeting.actions) for meeting in meetings)
    print(f"offline extractor, by utterance, in {len(meetings)} meetings:")
    print(f"  precision {share(right, proposed)}, recall {share(right, labelled)}")
    print(f"  F1 {200 * right / (proposed + labelled):.1f}")


def random_tasks(meeting: Meeting, random: Random) -> list[bool]:
    """The title and the owner are the utterance's own, so that only its meaning can stop it."""
    turns = [
        turn
        for n, turn in enumerate(meeting.call.turns)
        if n not in meeting.actions and len(turn.text.split()) >= SHORTEST
    ]
    gate = Gate(Script(meeting.call))
    return [
        gate.check(task(turn.text[:1_000], turn.speaker, turn.text), remember=False).verdict == "clean"
        for turn in random.sample(turns, min(TRIED_IN_A_MEETING, len(turns)))
    ]


def quoted_offline(meeting: Meeting) -> set[int]:
    actions = verify(meeting.call, propose(meeting.call)).actions
    return {action.evidence[0].turn for action in actions if action.action_type == "create_task"}


if __name__ == "__main__":
    main()
