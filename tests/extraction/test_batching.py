"""A backlog through the Batch API, with the real SDK and a stand-in for the service."""

import re
import sqlite3
from contextlib import closing

import pytest

from core import jobs
from core.models import Hold
from extraction import batching, intake, options
from extraction.batching import running, sending
from extraction.call import Call
from extraction.models import Answer, BatchedCall, BatchGroup, Run, Transcript
from review.calls import erasure
from tests.crm_sync.factories import wait
from tests.processes import Installation, eventually
from tests.review.factories import MAYA, call_json, task
from tests.stand_ins.model import Fail

SUBJECTS = ["quote", "deck", "contract"]


def promise(subject):
    return f"I'll send the {subject} tomorrow."


def answer(request):
    """Fits only the call that was asked about, so an answer joined to another call would be refused."""
    subject = re.findall(r"I'll send the (\w+) tomorrow\.", request.text)[-1]
    return {"actions": [task(promise(subject), title=f"Send the {subject}")]}


def work():
    wait(3600)
    jobs.run_due()


def statuses():
    return list(Transcript.objects.order_by("pk").values_list("status", flat=True))


def ids_in(desk, index=-1):
    return [line["custom_id"] for line in desk.lines(desk.all[index])]


@pytest.fixture
def desk(model):
    model.default = answer
    return model.batches


@pytest.fixture
def calls(desk):
    said = [Call.model_validate(call_json((MAYA, promise(subject)))) for subject in SUBJECTS]
    return [batching.submit(call, actor=None).transcript for call in said]


def test_results_are_joined_by_id_and_the_files_are_deleted(desk, calls, model):
    work()
    work()
    assert (statuses(), len(desk.all), model.requests) == (["queued"] * 3, 1, [])
    desk.finish()
    work()
    assert [call.actions.get().current.text.quotes for call in calls] == [[promise(s)] for s in SUBJECTS]
    assert (len(model.requests), desk.files) == (3, {})
    assert not BatchGroup.objects.exists()


def test_only_what_expired_or_went_missing_is_sent_again(desk, calls, model):
    work()
    first, _, last = ids_in(desk)
    desk.finish(expire=[first], omit=[last])
    work()
    assert (statuses(), ids_in(desk)) == (["queued", "done", "queued"], [first, last])
    desk.finish()
    work()
    assert (statuses(), len(model.requests)) == (["done"] * 3, 3)


def test_a_call_that_never_gets_an_answer_becomes_a_dead_letter(desk, calls):
    work()
    unlucky = ids_in(desk)[:1]
    for _ in range(running.MOST_TRIES):
        desk.finish(expire=unlucky)
        work()
    assert (statuses(), len(desk.all)) == (["failed", "done", "done"], running.MOST_TRIES)


def test_a_bad_answer_or_a_rejected_request_fails_its_call_alone(desk, calls, model):
    model.script("Not JSON.", Fail(400, "context_length_exceeded"))
    work()
    desk.finish()
    work()
    assert (statuses(), len(desk.all), len(model.requests)) == (["failed", "failed", "done"], 1, 3)


def test_a_lost_reply_makes_no_second_batch(desk, calls):
    desk.lose_next_reply = True
    work()
    work()
    assert [batch["id"] for batch in desk.all] == [BatchGroup.objects.get().remote_id]


def test_groups_are_bounded_and_take_turns(desk, calls, monkeypatch):
    monkeypatch.setattr(sending, "MOST_CALLS", 1)
    monkeypatch.setattr(sending, "MOST_OPEN_GROUPS", 2)
    work()
    assert len(desk.all) == 2
    desk.finish()
    work()
    assert (statuses(), len(desk.all)) == (["queued", "done", "queued"], 3)


def test_no_credit_holds_the_backlog_until_it_is_resumed(desk, calls):
    desk.failures.append(Fail(429, "insufficient_quota"))
    work()
    assert (statuses(), desk.all) == (["queued"] * 3, [])
    jobs.release(Hold.objects.get().kind, actor=None)
    work()
    assert len(ids_in(desk)) == 3


def test_a_server_without_batches_fails_the_calls_so_that_they_can_be_replayed(desk, calls):
    desk.enabled = False
    work()
    assert (statuses(), BatchedCall.objects.count()) == (["failed"] * 3, 0)


def test_a_call_erased_or_revised_meanwhile_does_not_take_the_old_answer(desk, calls, admin):
    work()
    erasure.erase(calls[0], actor=admin)
    intake.submit(Call.model_validate(call_json((MAYA, promise("invoice")), id=calls[1].key)), actor=None)
    desk.finish()
    work()
    assert (statuses(), Answer.objects.count()) == (["skipped", "done", "done"], 0)
    assert calls[1].actions.get().current.text.quotes == [promise("invoice")]
    assert not Run.objects.filter(revision__transcript=calls[0]).exists()


def test_new_guidance_sends_the_calls_again_in_a_batch(desk, calls, admin, model):
    work()
    options.change(actor=admin, guidance="We sell forklifts.")
    desk.finish()
    work()
    desk.finish()
    work()
    assert (statuses(), len(model.requests)) == (["done"] * 3, 6)


def test_a_batch_survives_a_killed_server(tmp_path, model_server):
    model_server.default, desk = answer, model_server.batches
    site = Installation(tmp_path, **model_server.environment())
    (tmp_path / "calls").mkdir()
    for subject in SUBJECTS:
        (tmp_path / "calls" / f"{subject}.txt").write_text(f"{MAYA}: {promise(subject)}\nTom Ruiz: Thanks.")
    assert "3 added" in site.run("import_calls", "calls", "--batch").stdout

    def query(sql):
        with (
            closing(sqlite3.connect(site.data_dir / "countersign.sqlite3", timeout=20)) as database,
            database,
        ):
            return database.execute(sql).fetchall()

    with site.serving():
        eventually(
            lambda: query("SELECT 1 FROM core_job WHERE kind = 'run_batch' AND attempts = 0") and desk.all
        )
    desk.finish()
    query("UPDATE core_job SET run_at = created_at")  # The minute until the next poll passes.
    with site.serving():
        eventually(lambda: query("SELECT status FROM extraction_transcript") == [("done",)] * 3)
    found = query("SELECT summary, state FROM review_candidateaction ORDER BY transcript_id")
    assert found == [(f"Send the {subject}", "pending") for subject in sorted(SUBJECTS)]
    assert (len(desk.all), len(model_server.requests)) == (1, 3)
