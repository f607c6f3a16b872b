from benchmarks.dialogues import action_of, call_of
from extraction.checks import check_actions


def checked(dialogue, proposed, **changes):
    return check_actions(call_of(dialogue), [action_of(dialogue, proposed, **changes)])[0]


def codes(action):
    return [finding.code for finding in action.findings]
