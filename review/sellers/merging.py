"""Merging a call's tasks into one checklist task, and splitting it again. Neither writes to the CRM."""

from collections.abc import Mapping

from django.db import transaction

from core import audit
from core.errors import Conflict, Invalid
from core.models import User
from core.values import phrase
from extraction.models import Transcript
from review import decisions, routing
from review.access import require_decider
from review.calls import checklists, details, proposing
from review.kinds.call import call_of
from review.kinds.task import CreateTask
from review.models import CandidateAction, Decision, DecisionText
from review.transitions import expect, move

MOST_ITEMS = 40

State = CandidateAction.State


def mergeable(transcript: Transcript) -> dict[int, int]:
    """The ids and versions of the tasks that wait on the call's present words."""
    tasks = transcript.actions.filter(
        state=State.PENDING, action_type=CreateTask.name, assessment__revision=transcript.revision_id
    )
    return dict(tasks.values_list("pk", "version"))


@transaction.atomic
def merge(transcript: Transcript, seen: Mapping[int, int], *, actor: User) -> CandidateAction:
    """A pending checklist in place of these tasks. One that is itself a checklist gives up its parts."""
    transcript = details.lock(transcript, actor)
    tasks = list(transcript.actions.in_full().filter(pk__in=seen).order_by("pk"))
    _check(transcript, tasks, seen, actor)

    checklist = proposing.new_action(transcript, CreateTask.name)
    for task in tasks:
        if task.is_checklist:
            task.parts.update(merged_into=checklist)
            proposing.supersede(task)
        else:
            _absorb(task, checklist, actor)
    if checklist.parts.count() > MOST_ITEMS:
        raise Invalid(phrase("A checklist has %(limit)s items at most.", limit=MOST_ITEMS))

    item = proposing.Rechecking(transcript).checklist(checklist, checklists.title_for(transcript))
    proposing.assess(checklist, routing.add_proposal(checklist, item.entry, author=actor), item)
    deadlines = [task.with_seller_until for task in tasks if task.with_seller_until]
    move(checklist, with_seller_until=min(deadlines) if len(deadlines) == len(tasks) else None)
    summary = phrase("Merged %(count)s tasks into a checklist", count=len(tasks))
    audit.record("action.checklist_made", summary, actor=actor, subject=checklist, scope=checklist.scope)
    return checklist


@transaction.atomic
def split(checklist: CandidateAction, *, actor: User, version: int) -> list[CandidateAction]:
    """Undo a merge: the parts wait again, checked against what is known of the call now."""
    require_decider(actor, checklist)
    transcript = details.lock(call_of(checklist), actor)
    expect(checklist, version, State.PENDING)
    parts = list(checklist.parts.in_full().order_by("pk"))
    if not parts:
        raise Conflict(phrase("This task was not merged from others."))
    proposing.supersede(checklist)
    until = checklist.with_seller_until
    for part in parts:
        merged = part.decisions.filter(kind=Decision.Kind.MERGE).latest("pk")
        move(part, state=State.PENDING, in_queue=True, merged_into=None, with_seller_until=until)
        summary = phrase("Took the task out of its checklist")
        undoing = decisions.record(
            part, Decision.Kind.UNDO, summary, DecisionText(), actor=actor, undoes=merged
        )
        decisions.on_decision.run(undoing)
    proposing.reassess(transcript, only=parts)
    return parts


def _check(
    transcript: Transcript, tasks: list[CandidateAction], seen: Mapping[int, int], actor: User
) -> None:
    if len(tasks) != len(seen) or any(task.action_type != CreateTask.name for task in tasks):
        raise Invalid(phrase("Only tasks can be merged, and only those of one call."))
    if len(tasks) < 2:
        raise Invalid(phrase("Merging takes two waiting tasks or more, from one call."))
    for task in tasks:
        require_decider(actor, task)
        expect(task, seen[task.pk], State.PENDING)
        if task.current.revision_id != transcript.revision_id:
            raise Conflict(phrase("The call has a newer transcript. Merge the tasks that rest on it."))


def _absorb(task: CandidateAction, checklist: CandidateAction, actor: User) -> None:
    move(
        task,
        state=State.SUPERSEDED,
        in_queue=False,
        merged_into=checklist,
        claimed_by=None,
        claimed_until=None,
    )
    summary = phrase("Merged the task into a checklist")
    decisions.on_decision.run(
        decisions.record(task, Decision.Kind.MERGE, summary, DecisionText(), actor=actor)
    )
