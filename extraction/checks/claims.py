"""What an action claims was said, tied to the clauses of the call that say it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from core.values import Phrase
from extraction.checks.answers import agrees, answer_to, answer_to_request, welcomes
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment, commitment_in, request_before
from extraction.checks.deadlines import Deadline
from extraction.checks.extents import extent
from extraction.checks.quotes import Place
from extraction.checks.script import Script
from extraction.checks.terms import Term
from extraction.checks.topics import acts, head, keys, things
from extraction.verdicts import Finding, FindingCode

_MAX_QUOTED_CLAUSES = 60


@dataclass(eq=False)
class Claim:
    script: Script
    quoted: list[Clause]
    clauses: list[Clause]  # the words that carry the claim, in order
    topic: frozenset[str] = frozenset()
    wording: list[Term] = field(default_factory=list)  # the model's title or text
    commitment: Commitment | None = None
    request: Commitment | None = None  # that the commitment is, or answers
    acceptance: list[Clause] = field(default_factory=list)

    @cached_property
    def speaker(self) -> str | None:
        """The label of whoever is bound."""
        if self.commitment and self.commitment.kind == "request":
            return self.acceptance[0].speaker if self.acceptance else None
        return self.clauses[0].speaker

    @cached_property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.terms]

    @cached_property
    def named(self) -> frozenset[str]:
        return keys(self.terms)

    @cached_property
    def said(self) -> frozenset[str]:
        """What the title and the claim's own words name."""
        return self.topic.union(*(clause.keys for clause in self.clauses))

    @cached_property
    def heads(self) -> frozenset[str]:
        return head(self.wording) if self.wording else self.topic

    @cached_property
    def answer(self) -> list[Clause]:
        answer = self.acceptance or answer_to(self.script, self.clauses[-1])
        return [] if answer and self.is_bystanders(answer[0]) else answer

    @property
    def is_promised(self) -> bool:
        return self.commitment is not None and self.commitment.kind == "promise"

    @cached_property
    def is_agreed(self) -> bool:
        is_given = self.commitment is not None and self.commitment.kind in {"promise", "offer"}
        return agrees(self.answer) or (is_given and welcomes(self.answer))

    def is_finished(self, clause: Clause) -> bool:
        """Whether a clause's sentence is brought to an end, as far as this call's punctuation shows."""
        return bool(self.script.sentence(clause.sentence)[-1].mark) or not self.script.is_punctuated(
            self.clauses[0].turn
        )

    def is_contradicted_by(self, clause: Clause) -> bool:
        """Whether a "but" is set against the claim, unlike that of "I don't read those but Ann does"."""
        if not clause.has("but"):
            return False
        before = next(self.script.before(clause, turns=0), None)
        has_another_half = (
            before is not None and before.sentence == clause.sentence and before.has("negation")
        )
        points_at_it = clause.has("pronoun", "date") or bool(clause.keys & self.said)
        return points_at_it or not (self.is_agreed and has_another_half and clause.speaker != self.speaker)

    def is_bystanders(self, clause: Clause) -> bool:
        """Whether a clause is said by someone on neither side, who has had no part in this exchange."""
        return (
            clause.speaker not in self._parties
            and bool(self._side(self.clauses[0]))
            and not self._side(clause)
        )

    def is_from_the_other_side(self, clause: Clause) -> bool:
        owner = self.script.people.speaking_as(self.speaker)
        return owner is not None and owner.side is not None and self._side(clause) not in {None, owner.side}

    def is_a_colleagues(self, clause: Clause) -> bool:
        owner = self.script.people.speaking_as(self.speaker)
        is_same_side = owner is not None and owner.side is not None and self._side(clause) == owner.side
        return is_same_side and clause.speaker != self.speaker

    def _side(self, clause: Clause) -> str | None:
        person = self.script.people.speaking_as(clause.speaker)
        return person.side if person else None

    @cached_property
    def _parties(self) -> set[str | None]:
        turn = self.clauses[0].turn
        return {
            None,
            self.speaker,
            *(said.speaker for said in self.script.call.turns[max(turn - 1, 0) : turn + 1]),
        }

    @cached_property
    def acts(self) -> frozenset[str]:
        if not self.commitment:
            return frozenset()
        return self.commitment.acts | acts(self.terms) | (self.request.acts if self.request else frozenset())

    @cached_property
    def things(self) -> frozenset[str]:
        return things(self.wording) | things(self.commitment.rest if self.commitment else [])

    @cached_property
    def times(self) -> list[Term]:
        """The deadlines said of this commitment, or else of the request that it answers."""
        own = _dates(self.clauses)
        if own or not self.commitment:
            return own
        if self.commitment.kind == "request":
            return (
                _dates(said for said in self.acceptance[:3] if self._restates(said)) or self._shared_times()
            )
        return (
            _dates(extent(self.script, self.request, self.topic)) if self.request else []
        ) or self._shared_times()

    @cached_property
    def days(self) -> set[Deadline]:
        return self.script.days_in(self.times)

    @property
    def deadlines(self) -> list[Term]:
        """Its times, less a "for Friday" that is no deadline, as in "the agenda for Friday"."""
        sets_a_day = len(self.times) == 1 and (
            not self.commitment or self.commitment.acts - {"send", "contact"}
        )
        return [time for time in self.times if sets_a_day or not time.parts[0].means("purpose")]

    def has_its_verb(self, clause: Clause) -> bool:
        verb = self.commitment.verb if self.commitment else None
        if verb is None or verb.words[0] not in clause.words:
            return False
        return any(
            term.words == verb.words
            or (clause.is_han and term.means("withdrawal") and verb.words[0] in term.words)
            for term in clause.terms
        )

    def words(self, said: Term | Clause | Place) -> str:
        return self.script.text[said.start : said.end].replace("\n", " ")[:200]

    def finding(
        self, code: FindingCode, message: Phrase, said: Term | Clause | Place | None = None
    ) -> Finding:
        said = said or self.clauses[0]
        return Finding(
            code=code, phrase=message, span=next(iter(self.script.spans(said.start, said.end)), None)
        )

    def _restates(self, clause: Clause) -> bool:
        found = commitment_in(self.script, clause)
        return not clause.keys or bool(clause.keys & self.topic) or bool(found and found.acts & self.acts)

    def _shared_times(self) -> list[Term]:
        """A day said once for several acts ("Tomorrow I'll…"), or given just after, when asked for."""
        assert self.commitment
        head = self.commitment.head
        if shared := [
            term for term in head.terms if term.means("date") and _precedes_the_verb(self.script, head, term)
        ]:
            return shared
        for clause in islice(self.script.after(self.clauses[-1], turns=2), 6):
            if clause.speaker != self.speaker and self.is_agreed and not clause.is_question:
                continue
            if clause.has("describes") or (clause.opens_with("subject") and not clause.has("self", "it_is")):
                break
            if clause.keys - self.topic and (
                clause.joint != "none" or clause.lead_in or clause.has("subject")
            ):
                break
            if clause.speaker == self.speaker and not clause.is_question and (dates := _dates([clause])):
                return dates
        return []


def quoted_clauses(script: Script, places: Sequence[Place]) -> list[Clause]:
    found = (clause for place in sorted(places) for clause in script.clauses(place.start, place.end))
    return list(islice(dict.fromkeys(found), _MAX_QUOTED_CLAUSES))


def commitment_claim(
    script: Script, quoted: list[Clause], wording: list[Term], owner: str | None = None
) -> Claim:
    """The commitment among the quoted words that best fits a title."""
    topic = keys(wording)
    named = script.people.named(owner) if owner else []
    claims = [claim_for(script, quoted, wording, found) for found in _candidates(script, quoted)]

    def fit(claim: Claim) -> tuple[bool, bool, int, bool, bool]:
        assert claim.commitment
        said = [*claim.clauses, *([claim.request.clause] if claim.request else [])]
        shared = len(topic & frozenset().union(*(clause.keys for clause in said)))
        is_owners = script.people.speaking_as(claim.speaker) in named
        return shared > 0, is_owners, shared, claim.commitment.kind == "promise", bool(claim.times)

    if claims:
        return max(claims, key=fit)
    nearest = max(quoted, key=lambda clause: len(clause.keys & topic))
    return Claim(script, quoted, [nearest], topic, wording)


def _candidates(script: Script, quoted: list[Clause]) -> list[Commitment]:
    found = [commitment for clause in quoted if (commitment := commitment_in(script, clause))]
    if found:
        return found
    asked = (request_before(script, clause) for clause in quoted[:3] if agrees([clause]))
    return [request for request in asked if request]


def claim_for(script: Script, quoted: list[Clause], wording: list[Term], commitment: Commitment) -> Claim:
    topic = keys(wording)
    clauses = extent(script, commitment, topic)
    claim = Claim(script, quoted, clauses, topic, wording, commitment)
    if commitment.kind == "request":
        answer = answer_to_request(script, clauses[-1])
        claim.request = commitment
        if agrees(answer) or _takes_on(script, answer, commitment) or _does_not_mind(answer, commitment):
            claim.acceptance = answer
    elif request := request_before(script, commitment.head) or _quoted_request(quoted, commitment):
        own = keys(term for term in commitment.rest if term is not commitment.verb)
        claim.request = request if not own or own & request.clause.keys else None
    return claim


def _quoted_request(quoted: list[Clause], promise: Commitment) -> Commitment | None:
    """However it was put, a request shows in the answer that repeats its verb, or says "I'll do it"."""
    for said in quoted:
        is_just_before = said.turn == promise.head.turn - 1 and said.speaker != promise.head.speaker
        if is_just_before and promise.verb and not said.has("past", "done") and not said.opens_with("self"):
            stands_for_any = "handle" in promise.acts and not promise.clause.keys and said.has("date")
            for at, term in enumerate(said.terms):
                if term.words == promise.verb.words or (stands_for_any and term.means("verb")):
                    return Commitment("request", said, said, term, term, said.terms[at:])
    return None


def _does_not_mind(answer: list[Clause], request: Commitment) -> bool:
    """As in "Would you mind…?" "Not at all."."""
    return (
        bool(answer)
        and answer[0].opens_with("courtesy")
        and not answer[0].keys
        and request.clause.is_question
    )


def _takes_on(script: Script, answer: list[Clause], request: Commitment) -> bool:
    """Whether an answer accepts by promising the same thing, with no "yes"."""
    promises = (commitment_in(script, clause) for clause in answer[:2])
    return any(
        found and found.kind in {"promise", "offer"} and found.clause.keys <= request.clause.keys
        for found in promises
    )


def _precedes_the_verb(script: Script, head: Clause, time: Term) -> bool:
    found = commitment_in(script, head)
    return found is not None and time.start < found.rest[0].start if found and found.rest else False


def _dates(clauses: Iterable[Clause]) -> list[Term]:
    return [term for clause in clauses for term in clause.terms if "date" in term.tags]
