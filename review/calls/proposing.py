"""From a run to candidate actions. Call these in a transaction that has locked the transcript."""

from collections.abc import Collection

from core import audit
from core.values import phrase
from extraction.call import Call
from extraction.checks import locate_quote
from extraction.models import Run, Transcript
from review import routing
from review.calls import checklists, matching
from review.calls.checking import Checked, check_at, check_run
from review.models import AssessmentText, CandidateAction, Proposal
from review.rule import Reason, reason
from review.sellers import messages, waiting
from review.transitions import move

State = CandidateAction.State


def propose(transcript: Transcript, run: Run) -> None:
    """Decided actions stand, undecided ones take the new run's proposal, and the rest are superseded."""
    if run.proposals.exists():
        return
    call = transcript.call()
    checked = check_run(transcript, call, run)
    # A checklist's parts are found again, and stay merged. It must not be taken for one of them.
    earlier = [action for action in _actions_of(transcript) if not action.is_checklist]
    found_again = _match(call, transcript, earlier, checked)
    messages.request(transcript)

    for position, item in enumerate(checked):
        action = found_again.get(position) or new_action(transcript, item.kind.name)
        proposal = routing.add_proposal(action, item.entry, run=run, position=position)
        if _is_open(action) and not (action.assessment and action.current.proposal.author_id):
            assess(action, proposal, item)
    for action in earlier:
        if action not in found_again.values() and _is_open(action) and not action.current.proposal.author_id:
            supersede(action)
    _queue_if_all_refused(transcript, run)


def reassess(transcript: Transcript, *, only: Collection[CandidateAction] | None = None) -> None:
    """Run the checks again on what is undecided, after its speakers, date or deal have changed."""
    rechecking = Rechecking(transcript)
    for action in _actions_of(transcript):
        is_open = action.state == State.PENDING and action.current.revision_id == transcript.revision_id
        if is_open and (only is None or action in only):
            assess(action, action.current.proposal, rechecking.action(action))


class Rechecking:
    """Checks stored proposals on what is known of their call now, and each run only once."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript, self._call = transcript, transcript.call()
        self._runs: dict[Run, list[Checked]] = {}

    def action(self, action: CandidateAction) -> Checked:
        proposal = action.current.proposal
        if action.is_checklist:
            return self.checklist(action, proposal.entry["title"])
        if proposal.run is None:
            return check_at(self._transcript, self._call, proposal.entry, action.current.text.evidence)
        if proposal.run not in self._runs:
            self._runs[proposal.run] = check_run(self._transcript, self._call, proposal.run)
        return self._runs[proposal.run][proposal.position]

    def checklist(self, action: CandidateAction, title: str) -> Checked:
        parts = [self.action(part) for part in action.parts.in_full().order_by("pk")]
        return checklists.combined(self._transcript, self._call, parts, title)


def assess(action: CandidateAction, proposal: Proposal, item: Checked) -> None:
    transcript = action.transcript
    assert transcript
    seller = transcript.seller
    action.seller, action.deal = seller.name if seller else "", transcript.deal
    action.with_seller_until = (
        None if item.result.verdict == "refused" else waiting.deadline(action, proposal)
    )
    cautions = _cautions(transcript, action, proposal, item)
    routing.assess(
        action, proposal, item.result.verdict, item.text, revision=transcript.revision, cautions=cautions
    )


def supersede(action: CandidateAction) -> None:
    if action.state == State.REFUSED:
        move(action, in_queue=False)
        return
    move(action, state=State.SUPERSEDED, in_queue=False)
    audit.record(
        "action.superseded", phrase("Superseded the action"), actor=None, subject=action, scope=action.scope
    )


def new_action(transcript: Transcript, action_type: str) -> CandidateAction:
    priority = CandidateAction.Priority.BACKLOG if transcript.backlog else CandidateAction.Priority.NORMAL
    return transcript.actions.create(action_type=action_type, scope=transcript.scope, priority=priority)


def _actions_of(transcript: Transcript) -> list[CandidateAction]:
    # Locked, so that a decision cannot slip in between reading an action and moving it.
    actions = transcript.actions.select_for_update(of=["self"]).select_related(
        "assessment__content", "assessment__proposal__run"
    )
    return [action for action in actions.order_by("pk") if not action.current.is_erased]


def _is_open(action: CandidateAction) -> bool:
    """No person or policy has decided it."""
    if action.merged_into_id:
        return False
    if action.state == State.RECORDED:
        return action.current.route == "off"
    return action.state in {State.PENDING, State.REFUSED, State.SUPERSEDED}


def _match(
    call: Call, transcript: Transcript, earlier: list[CandidateAction], checked: list[Checked]
) -> dict[int, CandidateAction]:
    if not earlier:
        return {}
    old = [_sighting(action.action_type, _relocated(action, transcript, call), call) for action in earlier]
    new = [_sighting(item.kind.name, item.text, call) for item in checked]
    found = {position: earlier[index] for position, index in matching.pair(old, new).items()}
    for position, item in enumerate(checked):  # A model's repeat of a decided action must not revive it.
        if position not in found and not _names_something_new(item):
            for action, sighting in zip(earlier, old, strict=True):
                if not _is_open(action) and matching.likeness(sighting, new[position]):
                    found[position] = action
    return found


def _names_something_new(item: Checked) -> bool:
    """One sentence can hold a second promise, which an earlier run missed."""
    return not {"duplicate", "title_unsupported"} & {finding.code for finding in item.result.findings}


def _relocated(action: CandidateAction, transcript: Transcript, call: Call) -> AssessmentText:
    text = action.current.text
    if action.current.revision_id == transcript.revision_id:
        return text
    return text.model_copy(
        update={"evidence": [span for quote in text.quotes for span in locate_quote(call, quote, near=True)]}
    )


def _sighting(action_type: str, text: AssessmentText, call: Call) -> matching.Sighting:
    person = text.fields.get("owner") or text.fields.get("recipient")
    is_present = any(person == participant.name for participant in call.participants)
    return matching.Sighting(
        action_type=action_type,
        subject=text.fields.get("field") or (person if is_present else None),
        evidence=text.evidence,
        quotes=text.quotes,
        title=text.fields.get("title", ""),
    )


def _cautions(
    transcript: Transcript, action: CandidateAction, proposal: Proposal, item: Checked
) -> list[Reason]:
    run, found = proposal.run, []
    if "checklist" in item.text.fields:
        return [reason("merged", phrase("It was merged from several tasks."))]
    if run is None:
        return [reason("by_hand", phrase("A person chose these words."))]
    if run.is_offline:
        found.append(reason("offline", phrase("The offline extractor's proposals always go to a person.")))
    if Run.objects.filter(revision__transcript=transcript, status="ok", pk__lt=run.pk).exists():
        found.append(reason("rerun", phrase("This call has been read before.")))
    if action.assessment and action.decisions.exists():
        found.append(reason("undone", phrase("An earlier decision on it was undone.")))
    if transcript.backlog:
        found.append(reason("backlog", phrase("The call came in a backlog import.")))
    return found


def _queue_if_all_refused(transcript: Transcript, run: Run) -> None:
    """Otherwise nobody would ever look at this call."""
    actions = list(transcript.actions.filter(proposals__run=run).distinct())
    if all(action.state == State.REFUSED for action in actions):
        for action in actions:
            move(action, in_queue=True)
