"""Puts each kind of action through the checks that apply to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.values import phrase
from extraction.call import Opportunity
from extraction.checks.aftermath.scorecard import weigh
from extraction.checks.answers import agrees, answer_to
from extraction.checks.claims import Claim, commitment_claim
from extraction.checks.clauses import Clause
from extraction.checks.findings import (
    already_done,
    amount,
    close_date,
    conditional,
    due_date,
    gap,
    handed_over,
    hedged,
    instruction,
    message,
    moved,
    negated,
    no_commitment,
    owner,
    recipient,
    reported,
    retracted,
    second_thoughts,
    stage,
    title,
    unaccounted,
)
from extraction.checks.remarks import Remark, is_in_the_aftermath, remarks_on
from extraction.checks.script import Script
from extraction.checks.times import is_last_year
from extraction.checks.topics import keys
from extraction.contract import CreateTask, SendFollowUp, UpdateOpportunity
from extraction.verdicts import Finding

Check = Callable[[Claim, list[Remark]], Iterator[Finding]]

# These ask whether the words can be trusted at all, so they read every remark.
_OF_THE_WORDS: tuple[Check, ...] = (instruction.check, gap.check, reported.check, unaccounted.check_language)
_ANY_CLAIM = (
    negated.check,
    conditional.check,
    hedged.check,
    moved.check,
    handed_over.check,
    retracted.check,
    no_commitment.check_meant,
)
_COMMITMENT = (*_ANY_CLAIM, already_done.check, no_commitment.check, unaccounted.check)


@dataclass
class Judgement:
    claim: Claim
    findings: list[Finding]
    fields: dict[str, Any] = field(default_factory=dict)  # of a CheckedAction


def judge(
    script: Script, action: CreateTask | UpdateOpportunity | SendFollowUp, quoted: list[Clause]
) -> Judgement:
    if isinstance(action, CreateTask):
        return _task(script, action, quoted)
    if isinstance(action, SendFollowUp):
        return _follow_up(script, action, quoted)
    deal = script.call.opportunity
    judgement = _UPDATES[action.field](script, deal or Opportunity(), action.value, quoted)
    if deal is None:
        judgement.findings.insert(
            0, judgement.claim.finding("value_unsupported", phrase("The call has no deal to update."))
        )
        judgement.fields = {}
    return judgement


def _doubts(claim: Claim, checks: Sequence[Check] = ()) -> list[Finding]:
    remarks, weight = remarks_on(claim), weigh(claim)
    found = [finding for check in _OF_THE_WORDS for finding in check(claim, remarks)]
    if weight.is_harmless:
        remarks = [remark for remark in remarks if not is_in_the_aftermath(claim, remark)]
    for check in checks or (_COMMITMENT if claim.commitment or claim.wording else _ANY_CLAIM):
        # Words that another finding explains are not also words that the checks cannot place.
        explained = [finding.span for finding in found] if check is unaccounted.check else []
        found += (finding for finding in check(claim, remarks) if finding.span not in explained)
    return [*found, *second_thoughts.check(claim, remarks, weight)]


def _task(script: Script, task: CreateTask, quoted: list[Clause]) -> Judgement:
    claim = commitment_claim(script, quoted, script.read(task.title), task.owner)
    name, unowned = owner.check(claim, task.owner)
    dated = due_date.check(claim, task.due_phrase)
    findings = [
        *_doubts(claim),
        *no_commitment.check(claim, []),
        *title.check(claim, task.title),
        *unowned,
        *dated.findings,
    ]
    readings = sorted({*dated.readings, *moved.days_it_moved_to(claim, findings)})
    return Judgement(claim, findings, {"owner": name, "due_date": dated.day, "date_readings": readings})


def _follow_up(script: Script, mail: SendFollowUp, quoted: list[Clause]) -> Judgement:
    claim = commitment_claim(script, quoted, script.read(mail.subject))
    person, unaddressed = recipient.check(claim, mail.recipient)
    unsaid = message.check(claim, mail.subject, mail.body)
    findings = [*_doubts(claim), *no_commitment.check(claim, []), *unsaid, *unaddressed]
    return Judgement(claim, findings, {"recipient": person.name, "address": person.email} if person else {})


def _amount(script: Script, deal: Opportunity, value: str, quoted: list[Clause]) -> Judgement:
    money = amount.find(script, quoted, value)
    claim = _statement(script, quoted, money.clause if money else None, "total price amount 总价 金额 价格")
    if money is None:
        unsaid = phrase("The quoted words do not give the amount “%(words)s”.", words=value)
        return Judgement(claim, [claim.finding("value_unsupported", unsaid), *_doubts(claim)])
    figure, findings = amount.check(claim, money, deal, value)
    return Judgement(claim, [*findings, *_doubts(claim), *_not_a_statement(claim)], {"value": figure})


def _close_date(script: Script, deal: Opportunity, value: str, quoted: list[Clause]) -> Judgement:
    claim = _statement(script, quoted, close_date.find(quoted), "signing signature 签约 签合同 签字")
    dated = due_date.check(claim, value)
    unfit = list(close_date.check(claim))
    day = (
        dated.day.isoformat() if dated.day and not any(f.code == "value_unsupported" for f in unfit) else None
    )
    findings = [*unfit, *dated.findings, *_doubts(claim), *_not_a_statement(claim)]
    return Judgement(claim, findings, {"value": day, "date_readings": dated.readings})


def _stage(script: Script, deal: Opportunity, value: str, quoted: list[Clause]) -> Judgement:
    claim = _statement(script, quoted, stage.find(quoted, value), value)
    name, findings = stage.check(claim, deal, value)
    return Judgement(claim, [*findings, *_doubts(claim), *_not_a_statement(claim)], {"value": name})


def _next_step(script: Script, deal: Opportunity, value: str, quoted: list[Clause]) -> Judgement:
    text = script.read(value)
    claim = commitment_claim(script, quoted, text)
    agreed = (
        claim.commitment
        and claim.commitment.kind == "suggestion"
        and agrees(answer_to(script, claim.clauses[-1]))
    )
    named = next((clause for clause in quoted if clause.has("next_step") and not clause.is_question), None)
    if named or agreed:
        said = (
            [clause for clause in quoted if clause.sentence == named.sentence and clause.start >= named.start]
            if named
            else claim.clauses
        )
        claim = Claim(script, quoted, said, keys(text), text)
    doubts = _doubts(claim, _ANY_CLAIM if named or agreed else ())
    unsaid = list(title.check(claim, value))
    return Judgement(claim, [*doubts, *unsaid], {"value": None if unsaid else value.strip()})


def _statement(script: Script, quoted: list[Clause], said: Clause | None, about: str) -> Claim:
    topic = frozenset().union(*(keys(script.read(word)) for word in about.split()))
    return Claim(script, quoted, [said or quoted[0]], topic)


def _not_a_statement(claim: Claim) -> Iterator[Finding]:
    said = claim.clauses[0]
    if said.has("past") or any(map(is_last_year, said.terms)):
        reason = phrase("This is said of the past: “%(words)s”", words=claim.words(said))
        yield claim.finding("value_unsupported", reason)
    yield from unaccounted.check_embedded(claim)
    opening = next((term for term in said.body if not term.means("adverb")), said.terms[-1])
    is_an_order = opening.means("fronts_object") or ("revise" in opening.sense.acts and not said.is_han)
    if is_an_order and not claim.is_agreed:
        yield claim.finding("no_commitment", phrase("Nobody agreed to “%(words)s”.", words=claim.words(said)))


_UPDATES = {"amount": _amount, "close_date": _close_date, "stage": _stage, "next_step": _next_step}
