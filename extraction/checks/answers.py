"""Who answers a clause, and whether the answer is a yes."""

from collections.abc import Iterator
from itertools import islice

from extraction.checks.clauses import Clause
from extraction.checks.languages import Tag
from extraction.checks.script import Script
from extraction.checks.terms import Term, first

_REACH = 24  # clauses searched for an answer
_FEW = 6  # terms
_AROUND_AN_ECHO: tuple[Tag, ...] = ("echo", "opener", "adverb", "self", "pronoun")
_DOUBTS: tuple[Tag, ...] = ("negation", "unable", "hedge", "caveat", "objection", "condition")
_LONGEST = 8  # clauses of an answer that are read


def answer_to(script: Script, clause: Clause) -> list[Clause]:
    """What the next speaker says, passing over a mere "mm-hmm" and the asker's own colleagues."""
    answers = _answers(script, clause)
    answer = next(answers, [])
    asker = script.people.speaking_as(clause.speaker)
    if not answer or not asker or not asker.side or _side(script, answer) != asker.side:
        return answer
    if clause.has("request") and any(said.has("accepts") for said in answer[:2]):
        return answer
    if not _addresses(script, clause, answer[0].speaker) and (second := next(answers, None)):
        return second if _side(script, second) != asker.side else answer
    return answer


def answer_to_request(script: Script, request: Clause) -> list[Clause]:
    """Passes over a question that the asker answers: "As a CSV?" "Yes." "Will do."."""
    answer = answer_to(script, request)
    if not answer or agrees(answer) or not _only_asks(answer):
        return answer
    clarified = answer_to(script, answer[-1])
    if not clarified or clarified[0].speaker != request.speaker:
        return answer
    final = answer_to(script, clarified[-1])
    is_firm = not only_acknowledges(final) or any(said.has("date", "sends") for said in final[:2])
    return final if agrees(final) and is_firm and final[0].speaker == answer[0].speaker else answer


def _only_asks(answer: list[Clause]) -> bool:
    asks = answer[-1].is_question or answer[-1].terms[-1].means("softener") or answer[0].opens_with("which")
    return asks and not any(clause.has(*_DOUBTS, "date") for clause in answer)


def welcomes(answer: list[Clause]) -> bool:
    """Whether an answer's turn comes to a yes or to gladness, however late, with no doubt before it."""
    for clause in answer:
        if clause.turn != answer[0].turn or clause.has(*_DOUBTS, "but", "withdrawal", "defers", "done"):
            return False
        if not clause.is_question and clause.has("yes", "thanks", "welcomes"):
            return clause.has("thanks", "welcomes") or not only_acknowledges([clause])
    return False


def agrees(answer: list[Clause]) -> bool:
    """Whether an answer opens with a yes, or comes to one after a few words that cast no doubt."""
    for clause in answer[:3]:
        if first(clause.lead_in, "yes", "accepts", "thanks") or clause.opens_with("yes", "accepts", "thanks"):
            return True
        if clause.has("asks", *_DOUBTS):
            return False
        if clause.has("echo") and all(term.means(*_AROUND_AN_ECHO) for term in clause.terms):
            return True
        if clause.keys and (clause.mark or len(clause.terms) > _FEW):
            return False
    return False


def only_acknowledges(answer: list[Clause]) -> bool:
    """As "okay" and "right" do, which may mean no more than "I heard you"."""
    said = [term for clause in answer[:3] for term in clause.terms if term.means("yes", "accepts", "echo")]
    return all(term.means("acknowledges") for term in said)


def addressees(script: Script, clause: Clause) -> Iterator[Term]:
    """The names that a request is put to: "Joel, can you…" and "…by Friday, Joel?"."""
    yield from (term for term in clause.lead_in if term.means("name"))
    for neighbour in script.sentence(clause.sentence)[max(clause.place - 1, 0) : clause.place + 2]:
        if neighbour is not clause and not neighbour.body and not neighbour.has("thanks"):
            yield from (term for term in neighbour.terms if term.means("name"))


def _answers(script: Script, clause: Clause) -> Iterator[list[Clause]]:
    """Each speaker's words in turn, until the asker speaks again."""
    heard: list[Clause] = []
    answered = False
    for later in islice(script.after(clause), _REACH):
        if heard and (later.speaker != heard[0].speaker or later.turn > heard[-1].turn + 1):
            yield heard[:_LONGEST]
            heard, answered = [], True
        if later.speaker == clause.speaker and (clause.speaker or later.turn == clause.turn):
            if answered:
                return
        elif heard or not all(term.means("backchannel") for term in later.terms):
            heard.append(later)
    if heard:
        yield heard[:_LONGEST]


def _side(script: Script, answer: list[Clause]) -> str | None:
    person = script.people.speaking_as(answer[0].speaker)
    return person.side if person else None


def _addresses(script: Script, clause: Clause, speaker: str | None) -> bool:
    person = script.people.speaking_as(speaker)
    return any(person in script.people.called(name) for name in addressees(script, clause))
