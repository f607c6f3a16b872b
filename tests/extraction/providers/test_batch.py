from datetime import UTC, datetime

import pytest

from extraction.providers import Message, ModelHalted, ModelRejected, ModelUnavailable, Request
from extraction.providers.batch import GROUP_BYTES, MOST_REQUESTS, Batches
from tests.stand_ins.model import Fail, Say


def requests(*ids, text=None):
    return {name: Request(messages=[Message(role="user", text=text or name)]) for name in ids}


def echo(received):
    return f"{received.body['messages'][0]['content']} 已回复\u2028"


@pytest.fixture
def batches(model_server):
    model_server.default = echo
    return Batches(model_server.settings())


def test_results_are_joined_by_id_after_a_restart(model_server, batches):
    submitted = batches.submit("tag", requests("a", "b", "c"))
    assert not batches.poll(submitted.id).is_finished
    model_server.batches.finish()

    restarted = Batches(model_server.settings())
    batch = restarted.poll(submitted.id)
    results = restarted.results(batch, ["a", "b", "c"])

    assert (batch.is_finished, batch.done, batch.total) == (True, 3, 3)
    assert [result.completion.text for result in results.values()] == [
        f"{name} 已回复\u2028" for name in "abc"
    ]
    assert all(result.completion.batched for result in results.values())


def test_each_way_of_not_being_answered_is_told_apart(model_server, batches):
    ids = ["cut", "bad", "busy", "broke", "late", "lost"]
    batch = batches.submit("tag", requests(*ids))
    model_server.script(Say("{", finish="length"), Fail(400), Fail(500), Fail(429, "insufficient_quota"))
    model_server.batches.finish(expire={"late"}, omit={"lost"})

    results = batches.results(batches.poll(batch.id), ids)

    assert results.pop("cut").completion.finish == "length"
    assert {name: (result.status, type(result.error)) for name, result in results.items()} == {
        "bad": ("failed", ModelRejected),
        "busy": ("failed", ModelUnavailable),
        "broke": ("failed", ModelHalted),
        "late": ("expired", ModelUnavailable),
        "lost": ("missing", ModelUnavailable),
    }


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("token_limit_exceeded", ModelUnavailable),
        ("model_not_found", ModelHalted),
        ("invalid_request", ModelRejected),
    ],
)
def test_a_batch_that_fails_whole_fails_each_item(model_server, batches, code, kind):
    batch = batches.submit("tag", requests("a", "b"))
    model_server.batches.fail(code)
    results = batches.results(batches.poll(batch.id), ["a", "b"])
    assert [(result.status, type(result.error)) for result in results.values()] == [("failed", kind)] * 2


def test_a_batch_is_found_by_its_tag_after_a_lost_reply(model_server, batches):
    model_server.batches.lose_next_reply = True
    with pytest.raises(ModelUnavailable):
        batches.submit("mine", requests("a"))
    for number in range(4):
        batches.submit(f"later-{number}", requests("b"))
    model_server.batches.page_size = 2

    assert batches.find("mine", since=datetime.now(UTC)).id == model_server.batches.all[0]["id"]
    assert batches.find("never sent") is None
    assert len(model_server.batches.all) == 5


def test_a_search_stops_at_batches_older_than_the_tag(model_server, batches):
    for tag in ["oldest", "old"]:
        batches.submit(tag, requests("a"))
        model_server.batches.all[-1]["created_at"] -= 86400
    assert batches.find("oldest", since=datetime.now(UTC)) is None
    assert batches.find("oldest") is not None


def test_a_failed_search_or_download_is_never_taken_for_absence(model_server, batches):
    submitted = batches.submit("tag", requests("a"))
    model_server.batches.finish()
    batch = batches.poll(submitted.id)
    model_server.batches.failures.extend([Fail(503), Fail(503)])
    with pytest.raises(ModelUnavailable):
        batches.find("tag")
    with pytest.raises(ModelUnavailable):
        batches.results(batch, ["a"])


def test_a_damaged_line_costs_only_its_own_item(model_server, batches):
    submitted = batches.submit("tag", requests("a", "b"))
    model_server.batches.finish()
    batch = batches.poll(submitted.id)
    files = model_server.batches.files
    files[batch.result_files[0]] = files[batch.result_files[0]][5:]
    assert [result.status for result in batches.results(batch, ["a", "b"]).values()] == [
        "answered",
        "missing",
    ]


def test_discarding_leaves_no_call_text_and_can_be_repeated(model_server, batches):
    submitted = batches.submit("tag", requests("a", "b"))
    model_server.batches.finish(expire={"b"})
    batch = batches.poll(submitted.id)
    batches.discard(batch)
    batches.discard(batch)
    assert model_server.batches.files == {}


def test_a_running_batch_has_no_results(batches):
    with pytest.raises(ValueError, match="still running"):
        batches.results(batches.submit("tag", requests("a")), ["a"])


def test_groups_are_bounded_and_keep_a_call_together(batches):
    calls = [requests(*(f"{call}-{part}" for part in range(3))) for call in range(200)]
    assert [len(group) for group in batches.groups(calls)] == [498, 102]
    large = [requests(name, text="x" * (GROUP_BYTES // 2)) for name in "ab"]
    assert [list(group) for group in batches.groups(large)] == [["a"], ["b"]]


@pytest.mark.parametrize("count", [0, MOST_REQUESTS + 1])
def test_a_group_out_of_bounds_is_not_sent(model_server, batches, count):
    with pytest.raises(ModelRejected, match="1 to 500"):
        batches.submit("tag", requests(*map(str, range(count))))
    assert model_server.connections == []


def test_what_is_wrong_with_batches_alone_halts_nothing_else(model_server, batches):
    with pytest.raises(ModelRejected, match="need an OpenAI model"):
        Batches(model_server.settings("anthropic"))
    with pytest.raises(ModelRejected, match="does not know this batch"):
        batches.poll("batch_other")
    model_server.batches.enabled = False
    with pytest.raises(ModelRejected, match="no Batch API"):
        batches.submit("tag", requests("a"))
