"""What an action claims was said, tied to the clauses of the call that say it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile

from core.values import Phrase
from extraction.checks.answers import agrees, answer_to, answer_to_request, welcomes
from extraction.checks.clauses import Clause
from extraction.checks.commitments import Commitment, commitment_in, request_before
from extraction.checks.deadlines import Deadline, resolve
from extraction.checks.quotes import Place
from extraction.checks.script import Script
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, head, is_topical, keys, things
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
            _dates(_extent(self.script, self.request, self.topic)) if self.request else []
        ) or self._shared_times()

    @cached_property
    def days(self) -> set[Deadline]:
        return {resolve(time, self.script.call.started_at) for time in self.times}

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
    clauses = _extent(script, commitment, topic)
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


def _extent(script: Script, commitment: Commitment, topic: frozenset[str]) -> list[Clause]:
    """A commitment's clause, with the pieces of its sentence that belong to the same act."""
    own = commitment.clause
    earlier = takewhile(
        lambda clause: _is_fronted(script, clause, commitment, topic),
        islice(script.before(own), min(own.place, 2)),
    )
    later = takewhile(
        lambda clause: clause.sentence == own.sentence and _goes_on(script, clause, commitment, topic),
        islice(script.after(own), 4),
    )
    resumed = [commitment.head] if commitment.head.turn < own.turn else []
    return [*resumed, *reversed(list(earlier)), own, *later]


def _is_fronted(script: Script, clause: Clause, commitment: Commitment, topic: frozenset[str]) -> bool:
    """As in "Tomorrow, I'll send it" and 报价单我明天发."""
    if other := commitment_in(script, clause):
        is_first_half = bool(clause.keys & topic) and (
            not commitment.clause.keys - topic or _reports_back(commitment)
        )
        return (
            other.head is commitment.head
            and is_first_half
            and not (clause.has("date") and commitment.clause.has("date"))
        )
    is_a_statement = clause.has("subject", "auxiliary", "past", "done", "able", "negation", "speech")
    if is_a_statement or clause.terms[-1].means("perfect"):
        return False
    if clause.has("date") and commitment.clause.has("date") and len(clause.body) > 1:
        return False  # 明天太紧了，我周四发
    return bool(clause.keys & topic) or (clause.has("date") and not clause.keys and not clause.has("verb"))


def _goes_on(script: Script, clause: Clause, commitment: Commitment, topic: frozenset[str]) -> bool:
    """As in "…and have it over to you Friday" and "…, by Friday"."""
    if script.is_an_afterword(clause) or (
        _only_gives_the_day(clause, topic) and not commitment.clause.has("date")
    ):
        return True
    if other := commitment_in(script, clause):
        if (
            clause.is_han
            and clause.has("date")
            and commitment.clause.has("date")
            and not clause.opens_with("date")
        ):
            return False  # 试算表我今天给您，申请书明天寄
        about = keys(term for term in _up_to_its_day(other) if term is not other.verb)
        if other.head is not commitment.head:
            return (
                _gives_it_a_day(other) and not commitment.clause.has("date") and commitment.kind != "request"
            )
        return (
            about <= topic
            or bool((about - commitment.clause.keys) & topic)
            or _only_delivers(other)
            or (_reports_back(other) and not commitment.clause.has("date"))
        )
    if clause.has("subject", "so", "but", "condition", "describes") or clause.opens_with("forbids"):
        return False
    if all(term.means("name", "honorific") for term in clause.terms):  # "…tomorrow, Priya, about the rollout"
        return not clause.mark and clause.place + 1 < len(script.sentence(clause.sentence))
    if clause.opens_with("determiner", "adds", "details") and not clause.has(
        "auxiliary", "date"
    ):  # "…, the long one, on Friday"
        following = script.sentence(clause.sentence)[clause.place + 1 : clause.place + 2]
        if any(len(said.terms) == 1 and said.has("date") for said in following):
            return True
    return (clause.has("date") and not clause.keys) or bool((clause.keys - commitment.clause.keys) & topic)


def _up_to_its_day(found: Commitment) -> list[Term]:
    """With no punctuation, another thought may follow: "…and email it monday no patient names"."""
    day = first(found.rest, "date")
    is_about_it = not found.clause.is_han and first(found.rest[1:2], "pronoun") is not None
    return found.rest[: found.rest.index(day)] if day and is_about_it else found.rest


def _gives_it_a_day(found: Commitment) -> bool:
    """As the end of "I can arrange a call, I'll have it booked by Friday" does."""
    is_about_it = found.kind == "promise" and first(found.rest[1:2], "pronoun") is not None
    return (
        is_about_it and found.clause.has("date") and found.verb is not None and found.verb.means("delegates")
    )


def _reports_back(found: Commitment) -> bool:
    """As "…and let me know today" and "…and send you the results" do, which complete the act before them."""
    named = [term for term in found.rest if is_topical(term) and term is not found.verb]
    return bool(found.acts & {"send", "contact"}) and all(term.means("outcome") for term in named)


def _only_gives_the_day(clause: Clause, topic: frozenset[str]) -> bool:
    """As the end of 计划我来编，周五报给您 does, which names no thing of its own."""
    if not clause.is_han or not clause.opens_with("date") or len(clause.body) < 2:
        return False
    act = clause.body[1]
    hands_over = bool(act.sense.acts & {"send", "prepare"}) or (act.means("needs") and len(clause.body) == 2)
    return hands_over and keys(term for term in clause.body[2:] if not term.means("generic", "verb")) <= topic


def _only_delivers(found: Commitment) -> bool:
    """As 周五前报送到物资部 does, whose thing was named before it."""
    delivers = found.clause.is_han and "send" in found.acts and found.rest[:1] == [found.verb]
    return delivers and first(found.rest[:2], "receiver", "completes", "handover") is not None


def _precedes_the_verb(script: Script, head: Clause, time: Term) -> bool:
    found = commitment_in(script, head)
    return found is not None and time.start < found.rest[0].start if found and found.rest else False


def _dates(clauses: Iterable[Clause]) -> list[Term]:
    return [term for clause in clauses for term in clause.terms if "date" in term.tags]
