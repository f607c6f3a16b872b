"""A deal moves only forward, to a stage that the call names, and never to won or lost without a person."""

from collections.abc import Iterator

from core.values import phrase
from extraction.call import Opportunity
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.findings.close_date import is_with_another
from extraction.checks.script import Script
from extraction.checks.spelling import is_han, stem, words
from extraction.checks.terms import first
from extraction.verdicts import Finding


def find(quoted: list[Clause], stage: str) -> Clause | None:
    naming = [clause for clause in quoted if _names(clause, stage)]
    return next((clause for clause in naming if clause.has("moves")), naming[0] if naming else None)


def check(claim: Claim, deal: Opportunity, value: str) -> tuple[str | None, list[Finding]]:
    stages = [words(stage) for stage in deal.stages]
    if words(value) not in stages:
        return None, [
            claim.finding("value_unsupported", phrase("The deal has no stage “%(stage)s”.", stage=value))
        ]
    place = stages.index(words(value))
    stage = deal.stages[place]
    if _closes(claim.script, deal, stage):
        return stage, [
            claim.finding(
                "closes_deal", phrase("“%(stage)s” closes the deal, which needs a person.", stage=stage)
            )
        ]
    current = words(deal.stage or "")
    if current in stages and place <= stages.index(current):
        message = phrase(
            "The deal is at “%(current)s”, so “%(stage)s” is no step forward.",
            current=deal.stage,
            stage=stage,
        )
        return None, [claim.finding("value_unsupported", message)]
    findings = list(_not_said(claim, stage))
    return None if findings else stage, findings


def _not_said(claim: Claim, stage: str) -> Iterator[Finding]:
    said = claim.clauses[0]
    is_later = any(
        part.sense.calendar not in ((), ("today",), ("from",), ("later",))
        for time in claim.times
        for part in time.parts
    )
    is_an_order = first([t for t in said.body if not t.means("adverb")][:1], "orders_a_move") is not None
    is_now = (
        not said.has("distance")
        and not said.is_question
        and not is_later
        and not said.has("past")
        and not is_an_order
    )
    if (
        not _names(said, stage)
        or not said.has("moves")
        or not is_now
        or said.has("other_paper", "other_money")
        or is_with_another(said)
    ):
        message = phrase(
            "“%(words)s” does not say that the deal is now at “%(stage)s”.",
            words=claim.words(said),
            stage=stage,
        )
        yield claim.finding("value_unsupported", message)


def _closes(script: Script, deal: Opportunity, stage: str) -> bool:
    return stage in deal.closing_stages or any(term.means("closing") for term in script.read(stage))


def _names(clause: Clause, stage: str) -> bool:
    """By all its words, or by one side of a name such as "Negotiation/Review"."""
    heard = [stem(word) for word in clause.words]
    for name in stage.split("/"):
        said = [stem(word) for word in words(name) if not word.isdigit()]
        if said and all(map(is_han, said)):
            if "".join(said[-2:]) in "".join(heard) or "".join(said) in "".join(heard):
                return True
        elif said and set(said) <= set(heard):
            return True
    return False
