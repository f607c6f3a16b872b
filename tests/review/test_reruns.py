"""A call that is read again, revised, or described afterwards."""

import pytest
from django.utils import timezone

from core import jobs
from crm_sync.models import Deal, Task
from extraction.models import ExtractionOptions, Transcript
from extraction.speakers import Speaker
from review import decisions, policies
from review.calls import details
from tests.review.factories import MAYA, PROMISE, TOM, call_json, process, task

ROOM = "I'll book the workshop room tomorrow."
PRICES = "I'll email the price list tomorrow."


@pytest.fixture
def call():
    return call_json((MAYA, PROMISE), (TOM, "Thanks."), (MAYA, ROOM), (TOM, "Good."), (MAYA, PRICES))


@pytest.fixture
def read_again(model, reviewer):
    def run(*actions):
        ExtractionOptions(pk=1, guidance=f"Version {len(model.requests)}").save()
        model.script({"actions": list(actions)})
        details.read_again(transcript := Transcript.objects.get(), actor=reviewer)
        jobs.run_due()
        return list(transcript.actions.order_by("pk"))

    return run


def test_the_same_call_twice_is_one_call(propose, model, call):
    propose(task(), call=call)
    assert process(call).pk == process(call | {"id": None}).pk
    assert (Transcript.objects.count(), len(model.requests)) == (1, 1)


def test_decided_actions_stand_whatever_the_new_titles(propose, read_again, reviewer, call):
    sent, refused, _ = propose(task(), task(ROOM, "Book the room"), task(PRICES, "Email prices"), call=call)
    decisions.approve(sent, actor=reviewer, version=sent.version)
    decisions.reject(refused, actor=reviewer, version=refused.version, reason="not_agreed")
    actions = read_again(
        task("book the workshop room", "Reserve a space"), task(title="Share audit papers"), task()
    )
    assert [action.state for action in actions] == ["approved", "rejected", "superseded"]
    assert Task.objects.count() == 1


def test_a_pending_action_keeps_its_id_and_an_old_tab_cannot_approve_it(propose, read_again, call):
    [before] = propose(task(), call=call)
    [after] = read_again(task(title="Send the report"))
    assert (after.pk, after.state, after.summary) == (before.pk, "pending", "Send the report")
    assert after.version > before.version


def test_two_promises_in_one_sentence_are_not_mixed_up(propose, read_again, reviewer):
    both = "I'll send the report and the price list tomorrow."
    report, prices = task(both, "Send the report"), task(both, "Send the price list")
    first, _ = propose(report, prices, call=call_json((MAYA, both)))
    decisions.approve(first, actor=reviewer, version=first.version)
    actions = read_again(prices, report)
    assert [(each.state, each.summary) for each in actions] == [
        ("approved", "Send the report"),
        ("pending", "Send the price list"),
    ]


def test_a_revision_that_moves_and_corrects_the_words_duplicates_nothing(propose, model, admin, call):
    policies.set_policy("create_task", actor=admin, mode="auto", spot_check=0)
    propose(task(), call=call)
    corrected = "I will get the SOC 2 report over tomorrow."
    turns = [{"speaker": TOM, "text": "Hello."}, {"speaker": MAYA, "text": corrected}, *call["turns"][1:]]
    old, new = propose(task(corrected), task(ROOM, "Book the workshop room"), call=call | {"turns": turns})
    assert (old.state, new.state, Task.objects.count()) == ("approved", "pending", 1)
    assert [reason.code for reason in new.current.text.reasons] == ["rerun"]
    assert [revision.number for revision in new.transcript.revisions.order_by("pk")] == [1, 2]


def test_naming_a_speaker_checks_again_without_the_model(propose, model, reviewer):
    call = call_json(("Speaker 1", PROMISE), participants=[{"name": "Speaker 1"}], started_at=None)
    [action] = propose(task(f"Speaker 1: {PROMISE}", owner="Speaker 1"), call=call)
    assert action.current.verdict == "doubtful"
    maya = Speaker(label="Speaker 1", name=MAYA, side="seller")
    details.describe(action.transcript, actor=reviewer, started_at=timezone.now(), speakers=[maya])
    action.refresh_from_db()
    assert (action.current.verdict, action.current.text.fields["owner"], len(model.requests)) == (
        "clean",
        MAYA,
        1,
    )


def test_nothing_is_automatic_until_the_deal_is_picked(propose, admin, reviewer):
    policies.set_policy("create_task", actor=admin, mode="auto", spot_check=0)
    [action] = propose(task(), call=call_json(opportunity=None))
    assert action.state == "pending"
    details.link(action.transcript, deal := Deal.objects.create(name="Acme"), actor=reviewer)
    assert Task.objects.get().deal == deal


def test_a_call_finds_its_deal_by_address_only_when_there_is_one(db):
    first = process(call_json())
    assert process(call_json((MAYA, ROOM), opportunity=None)).deal == first.deal
    process(call_json(opportunity={"id": "opp-8", "name": "Acme expansion"}))
    assert not process(call_json((MAYA, PRICES), opportunity=None)).linked
