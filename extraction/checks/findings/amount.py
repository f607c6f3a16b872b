"""A deal's amount changes only for one exact figure, said of the whole deal, in its currency, and agreed."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise, takewhile

from core.values import Phrase, phrase
from extraction.call import Opportunity
from extraction.checks.answers import agrees, only_acknowledges, welcomes
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.languages import lexicon
from extraction.checks.script import Script
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.verdicts import Finding

_SMALLEST = 100  # below this, a number with no currency is a count
_MAX_LATER_FIGURES = 2_000


@dataclass(frozen=True)
class Money:
    value: Decimal
    currencies: frozenset[str]
    term: Term
    clause: Clause
    place: int  # of the term in the clause

    @property
    def before(self) -> list[Term]:
        return self.clause.terms[max(self.place - 3, 0) : self.place]

    @property
    def after(self) -> list[Term]:
        return self.clause.terms[self.place + 1 : self.place + 4]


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
        counts = any(
            other.means("counter") if is_han(term.words[-1]) else _is_counted(other) for other in following
        )
        if beside or (term.number >= _SMALLEST and not counts):
            yield Money(
                term.number, frozenset.intersection(*beside) if beside else frozenset(), term, clause, at
            )


def _is_counted(term: Term) -> bool:
    """As "users" is after 55,000, and 个 after 五万."""
    return not term.sense.currencies and (
        term.means("counter") or (term.tags <= {"generic", "letter"} and term.words[0].isascii())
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
    following = claim.script.sentence(said.sentence)[said.place + 1 : said.place + 2]
    tail = [clause for clause in following if not clause.has("subject", "auxiliary")]
    if _is_inexact(money, tail):
        return phrase("Not one exact figure: “%(words)s”", words=words)
    currency = (deal.currency or "").upper()
    if currency and any(codes and currency not in codes for codes in _currencies(claim, money, value, tail)):
        return phrase("The deal is in %(currency)s, and “%(words)s” is not.", currency=currency, words=words)
    lead = claim.script.sentence(said.sentence)[max(said.place - 1, 0) : said.place]
    if _is_a_rate(money, [*tail, *(clause for clause in lead if len(clause.body) == 1)]):
        return phrase("This is a rate or a part, not the deal's total: “%(words)s”", words=words)
    context = _context(claim, said)
    beside = claim.script.sentence(said.sentence)[max(said.place - 1, 0) : said.place + 2]
    is_total = any(clause.has("total", "purchase") for clause in (*context, *beside, *claim.answer[:2]))
    if not is_total or _has_another_subject(money) or any(c.has("other_money") for c in (*context, *tail)):
        return phrase("The call does not show that “%(words)s” is this deal's total.", words=words)
    if any(other.value != money.value for other in amounts_in(said)) and not _is_a_change(said, money):
        return phrase("More than one figure is given: “%(words)s”", words=words)
    return None


def _is_inexact(money: Money, tail: list[Clause]) -> bool:
    before, after = money.before, money.after
    # "Over" is rough before a figure, and not in "55k over three years".
    is_rough = first(before, "roughly") or any(
        term.means("roughly") and not (term.means("preposition", "particle") and term is not after[-1])
        for term in after
    )
    is_range = first([*before, *after], "range") and any(
        term.number is not None for term in (*before, *after)
    )
    if is_range and not _is_a_change(money.clause, money):
        return True
    return bool(is_rough) or any(clause.has("roughly") and not clause.keys for clause in tail)


def _currencies(claim: Claim, money: Money, value: str, tail: list[Clause]) -> Iterator[frozenset[str]]:
    """What each word for a currency could mean, as said, as copied and as said back."""
    for clause in islice(claim.script.after(money.clause), 6):
        yield from (other.currencies for other in amounts_in(clause) if other.value == money.value)
    yield from (term.sense.currencies for term in claim.script.read(value))
    said = claim.script.sentence(money.clause.sentence)[money.clause.place : money.clause.place + 2]
    glosses = [clause for clause in said if not any(amounts_in(clause))]  # "…, that's Canadian dollars"
    yield from (term.sense.currencies for clause in (money.clause, *tail, *glosses) for term in clause.terms)


def _is_a_rate(money: Money, tail: list[Clause]) -> bool:
    after = [term for term in money.after if not term.sense.currencies]
    beside = [*after[:2], *(money.before if money.clause.is_han else [])]
    return first(beside, "rate") is not None or any(clause.opens_with("rate") for clause in tail)


def _has_another_subject(money: Money) -> bool:
    """As "the hardware comes to…" and "Globex signed a contract for…" have."""
    said = money.clause
    if said.is_han or said.opens_with("preposition") or said.has("whole", "agreed"):
        return False
    before = takewhile(lambda term: term is not money.term, said.body)
    subject = list(takewhile(lambda term: not term.means("preposition", "total", "auxiliary"), before))
    names_the_deal = first(said.body[len(subject) : len(subject) + 1], "contract", "purchase") is not None
    is_strange = any(not (term.tags or term.sense.calendar or term.sense.currencies) for term in subject)
    return is_strange and not (names_the_deal and first(subject[:1], "definite"))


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
        if _is_a_short_figure(clause, money) and not _says_it_back(clause, money):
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
    following = claim.script.sentence(said.sentence)[said.place + 1 : said.place + 2]
    if any(clause.joint == "none" and first(clause.body[1:2], "sequel") for clause in following) or (
        said.is_han and first(money.after[1:], "sequel")
    ):
        return False  # 九万八我们就签 is an offer
    if said.has("request") or any(clause.has("defers") or _consults(claim, clause) for clause in answer):
        return False
    speaker = claim.script.people.speaking_as(said.speaker)
    is_stated = speaker is not None and not said.is_question and not said.has("offer")
    if not answer or (is_stated and speaker and speaker.side == "buyer" and said.has("total")):
        return is_stated
    if _says_it_back(answer[0], money) and (agrees(answer[1:]) or welcomes(answer)):
        return True
    if any(other.value == money.value for clause in answer[:2] for other in amounts_in(clause)):
        return not answer[0].is_question
    is_faint = only_acknowledges(answer) and any(clause.keys and not clause.has("total") for clause in answer)
    return agrees(answer) and not is_faint


def _says_it_back(clause: Clause, money: Money) -> bool:
    """In full or for short: "thirty-eight five", for 38,500."""
    figures = [term.number for term in clause.terms if term.means("number")]
    thousands, rest = divmod(money.value, 1_000)
    return figures in ([money.value], [money.value / 1_000], [thousands, rest / 100], [thousands, rest])


def _consults(claim: Claim, clause: Clause) -> bool:
    """As "Okay, I'll talk to my boss" does."""
    found = None if clause.has("perfect", "done") else commitment_in(claim.script, clause)
    return found is not None and found.kind == "promise" and found.acts <= {"contact", "review"}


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
    """Searches the text for digits and for "thousand" and its like, so that the rest is never parsed."""
    scales = [
        word
        for word, value in lexicon().numbers.items()
        if value >= _SMALLEST and (len(word) > 1 or is_han(word))
    ]
    return islice(claim.script.matching("|".join(["[0-9]", *scales]), said.end), _MAX_LATER_FIGURES)
