"""A deal's amount changes only for one exact figure, said of the whole deal, in its currency, and agreed."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise, takewhile

from core.values import Phrase, phrase
from extraction.call import Opportunity
from extraction.checks.answers import agrees, only_acknowledges
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.script import Script
from extraction.checks.terms import Term, first
from extraction.verdicts import Finding

_SMALLEST = 100  # below this, a number with no currency is a count


@dataclass(frozen=True)
class Money:
    value: Decimal
    currencies: frozenset[str]
    term: Term
    clause: Clause


def amounts_in(clause: Clause) -> Iterator[Money]:
    for at, term in enumerate(clause.terms):
        if term.number is None or term.ordinal:
            continue
        beside = [
            other.sense.currencies
            for other in clause.terms[max(at - 2, 0) : at + 3]
            if other.sense.currencies
        ]
        following = clause.terms[at + 1 : at + 2]
        counts = any(_is_counted(other) for other in following)
        if beside or (term.number >= _SMALLEST and not counts):
            yield Money(term.number, frozenset.intersection(*beside) if beside else frozenset(), term, clause)


def _is_counted(term: Term) -> bool:
    """As "users" is after 55,000, and 个 after 五万."""
    return not term.sense.currencies and (
        term.means("counter") or (not term.tags and term.words[0].isascii())
    )


def find(script: Script, quoted: list[Clause], value: str) -> Money | None:
    """The figure in the quoted words that the model copied."""
    figures = [term.number for term in script.read(value) if term.means("number")]
    found = [money for clause in quoted for money in amounts_in(clause) if [money.value] == figures]
    return next((money for money in found if money.clause.has("total")), found[0] if found else None)


def check(claim: Claim, money: Money, deal: Opportunity, value: str) -> tuple[str | None, list[Finding]]:
    if fault := _not_the_amount(claim, money, deal, value):
        return None, [claim.finding("value_unsupported", fault, money.clause)]
    return format(money.value.normalize(), "f"), list(_doubts(claim, money))


def _not_the_amount(claim: Claim, money: Money, deal: Opportunity, value: str) -> Phrase | None:
    said, words = money.clause, claim.words(money.clause)
    at = said.terms.index(money.term)
    close = said.terms[max(at - 3, 0) : at + 4]
    after = [term for term in said.terms[at + 1 : at + 4] if not term.sense.currencies]
    following = claim.script.sentence(said.sentence)[said.place + 1 : said.place + 2]
    tail = [clause for clause in following if not clause.has("subject", "auxiliary")]
    others = [other for other in amounts_in(said) if other.value != money.value]
    is_range = any(
        first(close, "range") and term.number is not None and term is not money.term for term in close
    )
    if (
        first(close, "roughly")
        or any(clause.has("roughly") and not clause.keys for clause in tail)
        or (is_range and not _is_a_change(said, money))
    ):
        return phrase("Not one exact figure: “%(words)s”", words=words)
    repeats = [
        other
        for clause in islice(claim.script.after(said), 6)
        for other in amounts_in(clause)
        if other.value == money.value
    ]
    stated = [m.currencies for m in (money, *repeats)] + [
        term.sense.currencies for term in claim.script.read(value)
    ]
    stated += [term.sense.currencies for clause in (said, *tail) for term in clause.terms]
    if deal.currency and any(codes and deal.currency.upper() not in codes for codes in stated):
        return phrase(
            "The deal is in %(currency)s, and “%(words)s” is not.", currency=deal.currency, words=words
        )
    if (
        first(after[:2], "rate")
        or (said.is_han and first(close, "rate"))
        or any(clause.opens_with("rate") for clause in tail)
        or any(t.words == ("%",) for t in after[:1])
    ):
        return phrase("This is a rate or a part, not the deal's total: “%(words)s”", words=words)
    context = _context(claim, said)
    is_total = any(
        clause.has("total") for clause in (*context, *claim.answer[:2])
    ) and not _has_another_subject(claim, money)
    if not is_total or any(clause.has("other_money") for clause in (*context, *tail)):
        return phrase("The call does not show that “%(words)s” is this deal's total.", words=words)
    if others and not _is_a_change(said, money):
        return phrase("More than one figure is given: “%(words)s”", words=words)
    return None


def _has_another_subject(claim: Claim, money: Money) -> bool:
    """As "the hardware comes to…" and "Globex signed a contract for…" have."""
    said = money.clause
    before = list(takewhile(lambda term: term is not money.term, said.body))
    if said.is_han or said.opens_with("preposition"):
        return False
    subject = list(takewhile(lambda term: not term.means("preposition", "total", "auxiliary"), before))
    ends_in_its_name = first(before[len(subject) : len(subject) + 1], "contract", "whole") is not None
    return any(not term.tags for term in subject) and not (
        ends_in_its_name and first(subject[:1], "determiner")
    )


def _is_a_change(said: Clause, money: Money) -> bool:
    """As in "from 40k to 55k", where the last figure stands."""
    figures = list(amounts_in(said))
    moved = said.has("source") and not said.has("roughly")
    return moved and figures[-1].term is money.term and any(term.means("shifts_price") for term in said.terms)


def _context(claim: Claim, said: Clause) -> list[Clause]:
    """The clause, and where it does not say what the figure is of, the words that led to it."""
    earlier = [clause for clause in islice(claim.script.before(said), 6) if clause.body]
    own = [
        clause for clause in earlier[:2] if clause.sentence == said.sentence and not any(amounts_in(clause))
    ]
    asked = [clause for clause in earlier if clause.speaker != said.speaker and clause.turn >= said.turn - 1][
        :2
    ]
    if said.has("total") and said.has("contract"):
        return [said, *own[:1]]
    return [said, *own, *asked]


def _doubts(claim: Claim, money: Money) -> Iterator[Finding]:
    script, said = claim.script, money.clause
    if not _is_agreed(claim, money):
        message = phrase("Nobody agreed to “%(words)s”.", words=claim.words(said))
        yield claim.finding("no_commitment", message, next(iter(claim.answer), said))
    for clause in islice(script.after(said, turns=3), 8):
        if _is_a_short_figure(clause, money):
            message = phrase("Another figure comes up later: “%(words)s”", words=claim.words(clause))
            yield claim.finding("retracted", message, clause)
    for clause in _later_figures(claim, said):
        other = next((other for other in amounts_in(clause) if other.value != money.value), None)
        is_close = (
            clause.turn <= said.turn + 4 and money.value / 3 < (other.value if other else 0) < money.value * 3
        )
        if (
            other
            and not clause.has("past", "rate", "other_money")
            and (is_close or (clause.has("total", "change") and money.value / 20 < other.value))
        ):
            message = phrase("Another figure comes up later: “%(words)s”", words=claim.words(clause))
            yield claim.finding("retracted", message, clause)


def _is_agreed(claim: Claim, money: Money) -> bool:
    said = money.clause
    answer = [clause for clause in claim.answer if clause.turn == claim.answer[0].turn]
    if any(clause.has("defers") for clause in answer):
        return False
    speaker = claim.script.people.speaking_as(said.speaker)
    if speaker and speaker.side == "buyer" and not said.is_question and not said.has("offer"):
        return True
    if not answer:
        return speaker is not None and not said.is_question and not said.has("offer")
    if any(other.value == money.value for clause in answer[:2] for other in amounts_in(clause)):
        return not answer[0].is_question
    is_faint = only_acknowledges(answer) and any(clause.keys and not clause.has("self") for clause in answer)
    return agrees(answer) and not is_faint


def _is_a_short_figure(clause: Clause, money: Money) -> bool:
    """As "fifty-eight" is, just after fifty-five thousand."""
    return any(
        term.number
        and not first([following], "rate")
        and not _is_counted(following)
        and term.number * 1_000 != money.value
        and money.value / 2 < term.number * 1_000 < money.value * 2
        for term, following in pairwise([*clause.terms, clause.terms[-1]])
        if term.means("number")
    )


def _later_figures(claim: Claim, said: Clause) -> Iterator[Clause]:
    yield from claim.script.matching(r"[0-9]|thousand|hundred|million|grand|lakh|crore|万|千|亿", said.end)
