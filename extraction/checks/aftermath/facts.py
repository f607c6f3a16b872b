"""What one clause says, in relation to a claim made before it."""

from collections.abc import Iterator

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import Deadline, resolve
from extraction.checks.findings.moved import another_day
from extraction.checks.languages import Tag, lexicon
from extraction.checks.mentions import mention_in
from extraction.checks.subjects import has_its_own_topic, opens_a_subject, restates, takes_up_another_thing
from extraction.checks.terms import first
from extraction.checks.topics import acts, keys

Facts = set[str]

_TELLING: frozenset[Tag] = frozenset({
    "withdrawal", "drops", "turnabout", "for_now", "change", "handover", "alone", "objection", "earlier",
    "alarm", "surprise", "forbids", "unsays", "unchanged", "was_planned", "past", "done", "speech",
    "citation", "pretence", "hedge", "caveat", "condition", "proviso", "approval", "needs", "negation", "no",
    "unable", "not_yet", "yes", "accepts", "thanks", "welcomes", "courtesy", "farewell", "defers", "but",
    "so", "shift", "sequel", "also", "pronoun", "it_is", "self", "to_you", "to_me", "will", "perfect",
    "softener", "describes", "wants", "private", "sends", "habit", "acknowledges", "backchannel", "in_call",
    "name", "firmness", "plural", "offer", "definite", "subject", "period", "points_back",
})  # fmt: skip
_DOUBTS = frozenset({
    "withdrawal", "calls_off", "needless", "unable", "handover", "takes_over", "caveat", "change", "drops",
    "unsays", "keeps", "corrects", "blocked", "prefers", "suffices", "ceases", "not_to_act",
})  # fmt: skip
_JOLTS = frozenset({"alarm", "startled", "turnabout", "news", "corrects", "regrets"})
_UNDOES: tuple[Tag, ...] = ("withdrawal", "drops", "unable", "caveat")
_NOES: tuple[Tag, ...] = ("negation", "unable", "withdrawal", "forbids")


def facts_of(claim: Claim, said: Clause) -> Facts:
    if restates(claim, said):
        return {"thing", "its_day", "restated"}
    facts: Facts = {*(said.tags & _TELLING), *_subject(claim, said)}
    facts.update(lexicon().reactions_in(said.words))
    is_about_it = bool(facts & {"thing", "bare"} or (facts & {"pronoun", "its_verb"} and "long" not in facts))
    target = "it" if is_about_it else "other"
    if said.has(*_NOES):
        facts.update(_denial(claim, said, target))
    if said.has("date"):
        facts.update(_days(claim, said, is_about_it))
    if said.has("name"):
        facts.update(_names(claim, said))
    if said.has(*_UNDOES, "handover", "change"):
        facts.add(f"undoes_{target}")
    if found := commitment_in(claim.script, said):
        facts.add(found.kind)
        if is_about_it and "other_thing" not in facts and found.acts & (claim.acts | {"handle"}):
            facts.add("does_it")
        elif said.keys - claim.said:
            facts.add("other_plan")
            if said.has("date") and not said.keys & claim.topic:
                facts.add("other_dated_plan")
    if facts & _DOUBTS:
        facts |= {"doubt", f"doubts_{target}"}
    if facts & _JOLTS:
        facts.add("jolt")
    return facts


def _subject(claim: Claim, said: Clause) -> Iterator[str]:
    others = said.keys - claim.said
    if has_its_own_topic(claim, said):
        yield "follows_another_thing"
        others |= next(claim.script.before(said)).keys if said.joint == "none" else set()
    if mention_in(claim, said) == "plain":
        yield "thing"
    if said.is_question:
        yield "question"
    if said.keys & claim.said:
        yield "its_words"
    elif not others:
        yield "bare"
    else:
        yield from ("other_thing", "other_question") if said.is_question else ("other_thing",)
    if opens_a_subject(claim, said):
        yield "new_subject"
    if takes_up_another_thing(claim, said):
        yield "set_apart"
    if len(others) > (4 if said.is_han else 2):
        yield "long"
    if len(said.terms) < 4:
        yield "short"
    if claim.has_its_verb(said):
        yield "its_verb"
    elif said.has("verb") and acts(said.terms) & claim.acts:
        yield "its_act"


def _denial(claim: Claim, said: Clause, target: str) -> Iterator[str]:
    if first(said.body, "negation", "unable"):
        yield f"denies_{target}"
    if said.is_question:
        return
    denied = said.terms[next(at for at, term in enumerate(said.terms) if term.means(*_NOES)) :]
    if len(said.body) < 3 and not (said.body and said.keys):
        yield "flat_no"
    if said.is_han and first(denied[-2:], "perfect", "withdrawal") and len(denied) < 7:
        yield "ceases"  # 不寄了
    if keys(denied[:3]) & claim.said:
        yield "no_thing"
    has_an_object = keys(term for term in denied if not term.means("verb")) - claim.said
    if first(denied, "verb", "withdrawal") and not has_an_object and not said.has("past", "courtesy"):
        yield "not_to_act"
        set_phrases = (word for term in denied if term.means("withdrawal") for word in term.words)
        verbs = (term for word in set_phrases for term in claim.script.read(word))  # the 来 of 不用来了
        if acts([*denied, *verbs]) & (claim.acts | acts(claim.wording)):
            yield "not_to_do_it"


def _days(claim: Claim, said: Clause, is_about_it: bool) -> Iterator[str]:
    started_at = claim.script.call.started_at
    other = another_day(claim, said)
    if any(resolve(term, started_at) in claim.days for term in said.terms if term.means("date")):
        yield "its_day"
        if is_about_it and not other and not said.has(*_UNDOES, "negation", "objection", "hedge"):
            yield "day_confirmed"
    if other:
        when = resolve(other, started_at)
        yield from ("another_day", "new_day_for_it" if is_about_it else "day_for_other", _when(claim, when))
        if said.keys <= claim.said and when.kind != "past" and (when.day or when.readings):
            yield "only_a_day"
            if said.is_question or claim.script.sentence(said.sentence)[-1].is_question:
                yield "asks_for_a_day"


def _when(claim: Claim, when: Deadline) -> str:
    if when.kind == "past":
        return "past_day"
    if not when.day and not when.readings:
        return "vague_day"
    is_sooner = any(when.day and own.day and when.day < own.day for own in claim.days)
    return "sooner_day" if is_sooner else "later_day"


def _names(claim: Claim, said: Clause) -> Iterator[str]:
    people = claim.script.people
    owner = people.speaking_as(claim.speaker)
    named = (person for term in said.terms if term.means("name") for person in people.called(term))
    for person in named:
        if owner and person.side == owner.side:
            yield "names_owner" if person == owner else "names_colleague"
