"""The offline extractor: rules in place of a model, answering in the same JSON, through the same gates.

It reads a call with the checks' own languages and grammar, and proposes what they recognise.
"""

import json
from itertools import chain, islice

from extraction.call import Call
from extraction.checks.gate import Gate
from extraction.checks.script import Script
from extraction.contract import MAX_ACTIONS
from extraction.offline.deals import deal_updates
from extraction.offline.proposals import Proposal, nothing_to_do
from extraction.offline.tasks import tasks
from extraction.verdicts import CheckedAction, FindingCode

__all__ = ["propose"]

_MAX_CANDIDATES = 5 * MAX_ACTIONS

# How sure the rules are of a proposal that has a finding. One with any other finding is not proposed.
_FIRM = 0.9
_CONFIDENCE: dict[FindingCode, float] = {
    "owner_unsupported": 0.7,
    "date_vague": 0.7,
    "date_ambiguous": 0.7,
    "date_unsupported": 0.6,
    "date_past": 0.5,
    "gap": 0.5,
    "conditional": 0.4,
    "hedged": 0.4,
    "retracted": 0.3,
}


def propose(call: Call) -> str:
    """The raw response for a call: its tasks and changes to the deal, or else one `no_action`."""
    script = Script(call)
    gate = Gate(script)
    candidates = chain(deal_updates(script), islice(tasks(script), _MAX_CANDIDATES))
    actions: list[Proposal] = []
    for candidate in candidates:
        if len(actions) < MAX_ACTIONS and (confidence := _confidence(gate.check(candidate, remember=False))):
            gate.check(candidate)
            actions.append({**candidate, "confidence": confidence})
    return json.dumps({"actions": actions or [nothing_to_do(script)]}, ensure_ascii=False)


def _confidence(checked: CheckedAction) -> float:
    if checked.field and any(not finding.code.startswith("date_") for finding in checked.findings):
        return 0  # most figures and days in a call are not the deal's
    return min((_CONFIDENCE.get(finding.code, 0) for finding in checked.findings), default=_FIRM)
