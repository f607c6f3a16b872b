"""Changes to the deal: a stated total, and a day for signing."""

from collections.abc import Iterator
from itertools import islice

from core.values import phrase
from extraction.checks.clauses import Clause
from extraction.checks.findings.amount import amounts_in
from extraction.checks.script import Script
from extraction.offline.proposals import Proposal, proposal, quote, text_of

_MAX_TRIED = 40


def deal_updates(script: Script) -> list[Proposal]:
    """The last said first, since that is the one that stands."""
    if script.call.opportunity is None:
        return []
    found = (update for clause in reversed(list(script)) for update in _updates(script, clause))
    return list({str(update): update for update in islice(found, _MAX_TRIED)}.values())


def _updates(script: Script, clause: Clause) -> Iterator[Proposal]:
    deal = script.call.opportunity
    assert deal
    for money in islice(amounts_in(clause), 2):
        if money.value != deal.amount:
            value = text_of(script, money.term.start, money.term.end)
            reason = phrase("A total was stated for the deal.")
            yield proposal(
                "update_opportunity", reason, [quote(script, [clause])], field="amount", value=value
            )
    if clause.has("signing") and (day := clause.find("date")):
        value = text_of(script, day.start, day.end)
        reason = phrase("A day was given for signing.")
        yield proposal(
            "update_opportunity", reason, [quote(script, [clause])], field="close_date", value=value
        )
