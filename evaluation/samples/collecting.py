"""Each human decision on a call's action becomes that action's sample, in the decision's transaction."""

from typing import Any

from core.hooks import Hook
from core.models import Erasable
from crm_sync.models import Owner
from evaluation.measures.examples import Example, Item
from evaluation.models import Sample
from extraction.call import Call, Opportunity, Participant
from extraction.models import Transcript
from review.decisions import on_decision
from review.kinds.base import Fields
from review.models import Assessment, Decision

Kind, Outcome, Reason = Decision.Kind, Sample.Outcome, Decision.Reason

OVERTAKEN = {Reason.ALREADY_DONE, Reason.TOO_OLD, Reason.PLANS_CHANGED}
MISTAKES = {Reason.NOT_AGREED, Reason.WRONG_DETAILS, Reason.DUPLICATE}
THE_MODELS_FIELDS = {"title", "owner", "due_date", "field", "value", "recipient", "subject", "body"}
"""Choosing another deal or assignee corrects the CRM's links, which the model never sees."""

on_sample: Hook[[Sample]] = Hook()


@on_decision
def collect(decision: Decision) -> None:
    action, assessment = decision.action, decision.assessment
    if decision.actor is None or action.transcript is None or assessment.is_erased:
        return
    if decision.kind == Kind.UNDO:
        Sample.objects.filter(action=action).delete()
    elif action.is_checklist:
        return  # No model proposed it, and none missed it: its parts have the samples.
    elif decision.kind == Kind.MERGE:
        if not assessment.proposal.author_id:
            _store(decision, Outcome.MOOT, None)
    elif decision.kind == Kind.APPROVE:
        _approved(decision)
    elif decision.kind == Kind.REJECT:
        if not assessment.proposal.author_id:
            _store(decision, Outcome.MOOT if _is_moot(decision) else Outcome.WRONG, None)
    elif decision.reason in MISTAKES:
        _corrected_later(decision)


def item_of(assessment: Assessment, action_type: str, fields: Fields | None = None) -> Item:
    fields = assessment.text.fields if fields is None else fields
    return Item.model_validate(
        {name: fields.get(name) for name in ("owner", "recipient", "due_date", "field", "value")}
        | {
            "action_type": action_type,
            "title": fields.get("title") or fields.get("subject") or "",
            "evidence": assessment.text.quotes,
            "spans": assessment.text.evidence,
        }
    )


def _approved(decision: Decision) -> None:
    edited = THE_MODELS_FIELDS & decision.text.changes.keys()
    _store(decision, Outcome.EDITED if edited else Outcome.RIGHT, decision.text.fields)


def _is_moot(rejection: Decision) -> bool:
    repeats_another_call = any(reason.code == "repeat" for reason in rejection.assessment.text.reasons)
    return rejection.reason in OVERTAKEN or (rejection.reason == Reason.DUPLICATE and repeats_another_call)


def _corrected_later(correction: Decision) -> None:
    """A manager says that the model was wrong. Edits that they made because plans changed stay out."""
    Sample.objects.filter(action=correction.action).delete()
    if correction.kind != Kind.EDIT_TASK:
        if not correction.assessment.proposal.author_id:
            _store(correction, Outcome.WRONG, None)
        return
    fields: Fields = {}
    for each in correction.action.decisions.select_related("content").order_by("pk"):
        if each.kind == Kind.APPROVE:
            fields = dict(each.text.fields)
        elif each.kind == Kind.EDIT_TASK and each.reason in MISTAKES:
            changes = {name: after for name, (_, after) in each.text.changes.items()}
            if assignee := Owner.objects.current().filter(external_id=changes.get("assignee_id")).first():
                changes["owner"] = assignee.name
            fields |= changes
    _store(correction, Outcome.EDITED, fields)


def _store(decision: Decision, outcome: str, right_fields: Fields | None) -> None:
    action, assessment = decision.action, decision.assessment
    assert action.transcript
    proposal, run = assessment.proposal, assessment.proposal.run
    answers = [] if right_fields is None else [item_of(assessment, action.action_type, right_fields)]
    answer = Example(
        id=f"action-{action.key}",
        call=_without_turns(action.transcript, assessment.text.opportunity),
        expected=[item for item in answers if item.writes],
        proposal=item_of(assessment, action.action_type) if run else None,
    )
    names = {speaker.label: speaker.name for speaker in action.transcript.speakers}
    content: dict[str, Any] = answer.model_dump(mode="json") | {"names": names}
    sample = Sample.objects.create(
        action=action,
        scope=action.scope,
        revision_id=assessment.revision_id,
        content=Erasable.objects.keep(action.scope, content),
        action_type=action.action_type,
        outcome=outcome if run else Outcome.MISSED,
        reason=decision.reason,
        labelled_by=str(decision.actor)[:150],
        pipeline_version=run.pipeline_version if run else "",
        confidence=proposal.confidence,
        is_clean=assessment.verdict == "clean",
        is_unbiased=run is not None and (assessment.policy_mode != "auto" or assessment.spot_checked),
        is_spot_check=assessment.policy_mode == "auto" and assessment.spot_checked,
    )
    on_sample.run(sample)


def _without_turns(transcript: Transcript, deal_then: Opportunity | None) -> Call:
    return Call(
        id=transcript.key,
        title=transcript.title or None,
        started_at=transcript.local_start,
        participants=[Participant.model_validate(speaker.model_dump()) for speaker in transcript.speakers],
        opportunity=deal_then,
        turns=[],
    )
