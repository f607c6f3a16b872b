"""Recording an assessment of an action, and sending the action where the policy says."""

import json
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from django.db import transaction

from core.errors import Conflict, Forbidden, Invalid
from core.models import Erasable, User
from core.text import storable
from core.values import phrase
from extraction.models import Revision, Run
from extraction.verdicts import Verdict
from review import decisions, rule
from review.models import Assessment, AssessmentText, CandidateAction, Policy, Proposal, ReviewOptions
from review.rule import Facts, Reason, reason
from review.transitions import move

State = CandidateAction.State

_STATES = {
    "refused": State.REFUSED,
    "off": State.RECORDED,
    "review": State.PENDING,
    "automatic": State.PENDING,
}


def add_proposal(
    action: CandidateAction,
    entry: object,
    *,
    run: Run | None = None,
    position: int = 0,
    author: User | None = None,
) -> Proposal:
    return action.proposals.create(
        run=run,
        position=position,
        author=author,
        confidence=_confidence_in(entry) if run else None,
        content=Erasable.objects.keep(action.scope, json.dumps(entry)),
    )


def assess(
    action: CandidateAction,
    proposal: Proposal,
    verdict: Verdict,
    text: AssessmentText,
    *,
    revision: Revision | None = None,
    cautions: Sequence[Reason] = (),
) -> None:
    """Make this the action's current assessment, and approve it if the policy allows."""
    text = text.model_copy(update={"fields": storable(text.fields)})
    policy = Policy.of(action.action_type)
    cautions = [*cautions, *action.kind.cautions(action, text.fields)]
    if policy.mode == "auto" and not ReviewOptions.load().automatic:
        cautions.append(reason("paused", phrase("Automatic approval is switched off.")))
    facts = _facts(action, proposal, verdict, text, cautions)
    route = rule.route(facts, policy.rule)
    assessment = Assessment(
        action=action,
        proposal=proposal,
        revision=revision,
        verdict=verdict,
        route=route.to,
        policy=str(policy),
        policy_mode=policy.mode,
        spot_checked=rule.is_spot_checked(facts.key, policy.spot_check),
    )
    _make_current(assessment, text.model_copy(update={"reasons": route.reasons}), _STATES[route.to])
    if route.to == "automatic":
        with suppress(Invalid, Forbidden):  # What cannot be sent as it stands stays for a person to mend.
            decisions.approve_by_policy(action, policy=str(policy))


def approve_unreviewed(
    action: CandidateAction, proposal: Proposal, text: AssessmentText, *, system_policy: str
) -> None:
    """For what code itself proposes and must not wait: no admin's policy or switch applies."""
    assessment = Assessment(
        action=action,
        proposal=proposal,
        verdict="clean",
        route="automatic",
        policy=system_policy,
        policy_mode="system",
    )
    _make_current(assessment, text, State.PENDING)
    decisions.approve_by_policy(action, policy=system_policy)


def refreshed(action: CandidateAction) -> CandidateAction:
    """The action, ready to be shown: if it is pending, with what it takes from the CRM brought up to date."""
    text = action.current.text
    if action.state != State.PENDING or (fields := action.kind.rebind(action, text.fields)) == text.fields:
        return action
    copied = ("proposal", "revision", "verdict", "route", "policy", "policy_mode", "spot_checked")
    assessment = Assessment(action=action, **{name: getattr(action.current, name) for name in copied})
    with suppress(Conflict), transaction.atomic():
        _make_current(assessment, text.model_copy(update={"fields": fields}), State.PENDING)
    return CandidateAction.objects.in_full().get(pk=action.pk)


def _confidence_in(entry: object) -> float | None:
    match entry:
        case {"confidence": int() | float() as number} if not isinstance(number, bool) and 0 <= number <= 1:
            return number
    return None


def _facts(
    action: CandidateAction,
    proposal: Proposal,
    verdict: Verdict,
    text: AssessmentText,
    cautions: list[Reason],
) -> Facts:
    field, value, now = (text.fields.get(name) for name in ("field", "value", "expected"))
    return Facts(
        key=str(action.key),
        verdict=verdict,
        confidence=proposal.confidence,
        pipeline_version=proposal.run.pipeline_version if proposal.run else "",
        field=field,
        amounts=(Decimal(now) if now else None, Decimal(value)) if field == "amount" and value else None,
        cautions=cautions,
    )


def _make_current(assessment: Assessment, text: AssessmentText, state: str) -> None:
    action = assessment.action
    assessment.content = Erasable.objects.keep(action.scope, text.model_dump(mode="json"))
    assessment.save()
    summary = action.kind.summary(text.fields)[:255]
    context = [action.seller, str(action.transcript or ""), str(action.deal or "")]
    move(
        action,
        assessment=assessment,
        state=state,
        in_queue=state == State.PENDING,
        summary=summary,
        search_text="\n".join([summary, *text.quotes, *context]).casefold(),
        finding_codes=f" {' '.join(sorted({finding.code for finding in text.findings}))} ",
        seller=action.seller,
        deal=action.deal,
        with_seller_until=action.with_seller_until,
    )
