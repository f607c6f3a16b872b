"""Recognises promises, offers and requests."""

from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Literal

from extraction.checks.answers import answer_to_request
from extraction.checks.clauses import Clause
from extraction.checks.languages import Tag
from extraction.checks.script import Script
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first

Kind = Literal["promise", "offer", "request", "suggestion"]

# Words of doubt do not hide a frame: their own checks name them, which tells the reviewer more.
_INSIDE_A_FRAME: tuple[Tag, ...] = ("adverb", "date", "will", "able", "hedge", "negation", "unable", "sequel")
_FRAMES: frozenset[Tag] = frozenset(
    {"self", "will", "offer", "request", "suggestion", "delivery", "arrives", "wants", "name"}
)
_REACH = 12  # clauses searched for a request


@dataclass(frozen=True, eq=False)
class Commitment:
    kind: Kind
    clause: Clause
    head: Clause  # where its frame is: "I'll send the quote" for "and book the demo"
    opening: Term
    verb: Term | None
    rest: list[Term] = field(default_factory=list)  # what is to be done, without the frame

    @property
    def acts(self) -> frozenset[str]:
        return self.verb.sense.acts if self.verb else frozenset({"send"})

    @property
    def before_its_frame(self) -> list[Term]:
        """The 报价单 of 报价单我明天发."""
        return list(takewhile(lambda term: term is not self.opening, self.head.body))


def commitment_in(script: Script, clause: Clause) -> Commitment | None:
    if clause not in script.commitments:
        script.commitments[clause] = (
            _framed(clause) or _continued(script, clause) or _resumed(script, clause) or _unframed(clause)
        )
    return script.commitments[clause]


def request_before(script: Script, clause: Clause) -> Commitment | None:
    """The request of the previous speaker that a clause answers."""
    others = (said for said in islice(script.before(clause), _REACH) if said.speaker != clause.speaker)
    nearest = None
    for said in others:
        nearest = nearest or said
        found = commitment_in(script, said)
        if found and found.kind == "request" and clause in answer_to_request(script, said):
            return found
        if said.joint == "turn" and said.turn < nearest.turn - 1:
            break
    return None


def _framed(clause: Clause) -> Commitment | None:
    terms = clause.terms
    for at, term in enumerate(terms if clause.tags & _FRAMES else []):
        if term.tags.isdisjoint(_FRAMES):
            continue
        if term.means("delivery"):
            return Commitment(
                "request" if term.means("request") else "promise", clause, clause, term, None, terms[at + 1 :]
            )
        if (
            term.means("wants")
            and clause.has("date")
            and (clause.is_han or first(terms[at + 1 : at + 2], "determiner", "pronoun"))
        ):
            return Commitment("request", clause, clause, term, None, terms[at + 1 :])
        if term.means("arrives"):
            return Commitment(
                "promise", clause, clause, term, None, [t for t in clause.body if t is not term]
            )
        kind = _kind(clause, at)
        if kind and (found := _predicate(kind, clause, at + 1, term)):
            return found
    return None


def _kind(clause: Clause, at: int) -> Kind | None:
    term, ahead = clause.terms[at], clause.terms[at + 1 : at + 9]
    if at and _receives(clause.terms[at - 1], term, ahead):
        return None
    if term.means("to_you") and clause.is_han and first(ahead[:2], "possessive") and first(ahead, "self"):
        return None  # 你们订的货我明天发 asks nothing
    if term.means("offer"):
        return "offer"
    if term.means("suggestion"):
        return "suggestion"
    if term.means("request") or (
        term.means("name") and first(ahead[:1], "will") and not ahead[0].means("self")
    ):
        return "request"
    if term.means("self"):
        frame = [term, *takewhile(lambda t: t.means(*_INSIDE_A_FRAME, "ongoing"), ahead)]
        if first(frame, "able"):
            return "offer"
        if first(frame, "will", "unable") or (
            first(frame, "ongoing") and _is_planned(clause, at + len(frame))
        ):
            return "promise"
        if (
            term.means("singular")
            and clause.has("date")
            and first(ahead[:1], "sends")
            and not clause.has("done")
        ):
            return "promise"
    if term.means("will") and clause.body and term is clause.body[0] and not clause.is_question:
        return "promise"  # "Will send it today."
    return None


def _receives(previous: Term, term: Term, ahead: list[Term]) -> bool:
    """As 我 does in 发我, and not in 申请我明天交, whose topic only looks like a verb."""
    if not term.means("to_you", "to_me"):
        return False
    if previous.means("object_first", "sends"):
        return True
    return previous.means("verb") and not first(ahead[:1], "date", "adverb", "object_first")


def _is_planned(clause: Clause, at: int) -> bool:
    """As "I'm sending it tomorrow" and "I'm sending you a new one" are."""
    verb, receiver = clause.terms[at : at + 1], clause.terms[at + 1 : at + 2]
    is_on_its_way = clause.has("singular") and first(verb, "sends") and first(receiver, "to_you")
    return bool(clause.has("date") or is_on_its_way) and any(term.sense.plain for term in verb)


def _predicate(kind: Kind, clause: Clause, at: int, opening: Term) -> Commitment | None:
    """The verb that follows a frame, with nothing unknown between them."""
    terms = clause.terms
    while at < len(terms) and _is_padding(terms, at):
        at += 1
    rest = terms[at:]
    if not rest:
        return None
    verb = _verb_after_object(rest) if rest[0].means("object_first") else None
    if verb is None and clause.is_han and not rest[0].means("verb"):
        verb = _verb_after_a_place(terms[:at], rest)
    if verb is None and (rest[0].means("verb") or _looks_like_a_verb(rest, clause)):
        verb = rest[0]
    return Commitment(kind, clause, clause, opening, verb, rest) if verb else None


def _is_padding(terms: list[Term], at: int) -> bool:
    term, ahead = terms[at], terms[at + 1 : at + 2]
    if term.means("verb"):  # 来 is a verb in 我来贵司, and padding in 我来发
        return term.means("adverb") and first(ahead, "verb", "object_first", "date", "adverb") is not None
    if term.means("name", "honorific") and is_han(term.words[0]):  # 请章经理补交
        return first(terms[max(at - 3, 0) : at], "request") is not None
    if term.means("infinitive"):
        return first(ahead, "verb") is not None
    return term.means(*_INSIDE_A_FRAME, "ongoing")


def _verb_after_object(rest: list[Term]) -> Term | None:
    verbs = [term for term in rest[1:] if term.means("verb")]
    if not verbs:
        return None
    # A noun may hold a verb, as 测试报告 does. What ends the clause or takes a receiver is the act.
    sends = [verb for verb in verbs if "send" in verb.sense.acts]
    if len(sends) > 1 and sends[-1].means("receiver") and sends[-2].end == sends[-1].start:
        sends.pop()  # 寄给
    return (sends or verbs)[-1 if sends or rest[0].means("fronts_object") else 0]


def _verb_after_a_place(frame: list[Term], rest: list[Term]) -> Term | None:
    """As in 周五进场搭建 and 我周一在OA上提申请. After 把, an unlisted last word is the verb."""
    if not first(frame, "date"):
        return None
    if rest[0].means("fronts_object"):
        return rest[-1] if first(frame, "self") and not rest[-1].tags else None
    is_a_place = frame[-1].means("auxiliary") or rest[0].tags <= {"function", "preposition", "source"}
    return first(rest[1 : 14 if first(frame, "self") else 4], "verb") if is_a_place else None


def _looks_like_a_verb(rest: list[Term], clause: Clause) -> bool:
    """An unlisted word in the verb's place, with an object: "I'll laminate the menus today"."""
    word = rest[0]
    if clause.is_han or not word.names_something or word.means("idle", "number"):
        return False
    if not clause.has("date", "to_you"):
        is_mine = clause.has("singular") and clause.has("will")
        return is_mine and first(rest[1:2], "definite") is not None and len(clause.keys) > 2
    if clause.has("date") and first(rest[1:2], "particle") and len(clause.keys) > 1:
        return True  # "Can you break out labor by Thursday?"
    ahead = [term for term in rest[1:4] if not term.means("particle", "preposition")]
    return first(ahead[:1], "determiner", "pronoun", "to_you") is not None


def _continued(script: Script, clause: Clause) -> Commitment | None:
    """A further act under the frame before it: "…and book the demo", "…and the contract on Friday"."""
    if not clause.body or clause.body[0].means("subject", "describes") or clause.has("asks"):
        return None
    for earlier in reversed(script.sentence(clause.sentence)[max(clause.place - 4, 0) : clause.place]):
        if head := _framed(earlier):
            if own := _predicate(head.kind, clause, len(clause.lead_in), head.opening):
                return replace(own, head=earlier)
            is_object = clause.has("date") and clause.keys and not clause.has("auxiliary", "subject")
            return replace(head, clause=clause, rest=clause.body) if is_object else None
        if (opening := _promises_a_first_step(earlier)) and clause.terms[0].means("and"):
            own = _predicate("promise", clause, len(clause.lead_in), opening)
            return replace(own, head=earlier) if own else None
        if earlier.has("subject", "so", "but"):
            break
    return None


def _promises_a_first_step(clause: Clause) -> Term | None:
    """The "I" of "I'll box them up", whose verb no list holds."""
    frame = clause.body[:2]
    is_framed = len(frame) == 2 and frame[0].means("self") and frame[1].means("will") and not clause.is_han
    return frame[0] if is_framed and len(clause.body) > 2 else None


def _resumed(script: Script, clause: Clause) -> Commitment | None:
    """A frame that ends one turn, and its act in the same speaker's next: "I will" … "send it Friday"."""
    if clause.joint != "turn" or script.call.turns[clause.turn - 1].speaker != clause.speaker:
        return None
    frame = next(script.before(clause, turns=1), None)
    if frame is None or frame.mark or not frame.has("self") or _framed(frame):
        return None
    found = _framed(Clause([*frame.terms, *clause.terms], frame.joint))
    is_split = found is not None and found.opening in frame.terms and found.verb in clause.terms
    return replace(found, clause=clause, head=frame) if found and is_split else None


def _unframed(clause: Clause) -> Commitment | None:
    """No subject: "Send me the deck" and 明天发我 ask, while 报价明天发您 promises."""
    if not clause.has("verb") or not clause.body or clause.opens_with("subject", "condition"):
        return None
    starts, asks_for_a_day = [len(clause.lead_in)], clause.has("date") and clause.is_question
    if clause.is_han:
        starts += [
            at for at, term in enumerate(clause.terms[:40]) if term.means("date", "able", "fronts_object")
        ]
    for at in starts:
        found = _predicate("request", clause, at, clause.terms[at])
        if not found or not found.verb or not found.verb.means("verb"):
            continue
        if not clause.is_han:
            is_order = clause.has("date") and not found.verb.sense.thing and not found.verb.sense.plain
            return found if is_order or first(found.rest[:3], "to_me") else None
        if first(found.rest, "to_me") or (
            asks_for_a_day and (clause.has("able") or not clause.has("to_you"))
        ):
            return found
        if clause.has("date") and first(found.rest, "to_you", "name", "sends"):
            return replace(found, kind="promise")
        if clause.has("date") and first(found.rest[:1], "fronts_object"):
            return found
    return None
