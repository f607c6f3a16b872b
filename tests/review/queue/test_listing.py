from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks import fill
from review.models import CandidateAction
from review.queue import claims, listing
from tests.core.factories import UserFactory
from tests.review.factories import MAYA, call_json, no_action, task
from tests.review.queue.calls import conditional, decide, listed, now, price_change, promises, shown

Priority = CandidateAction.Priority


def change(action, **values):
    CandidateAction.objects.filter(pk=action.pk).update(**values)


def test_the_front_page_is_the_queue_and_needs_a_sign_in(client, dana):
    assert dana.get("/").url == "/queue/"
    assert "Nothing is waiting" in dana.get("/queue/").text
    assert client.get("/queue/").url.startswith("/sign-in/")


def test_urgent_items_come_first_and_a_backlog_last(propose, dana):
    backlog, normal, urgent = promises(propose, "deck", "quote", "contract")
    change(backlog, priority=Priority.BACKLOG)
    change(urgent, priority=Priority.URGENT)
    page = dana.get("/queue/?backlog=on")
    assert (listed(page), shown(page)) == ([urgent, normal, backlog], urgent)
    assert shown(decide(dana, urgent)) == normal
    assert shown(dana.get(f"/queue/{normal.pk}/skip/?backlog=on")) == backlog
    assert shown(dana.get(f"/queue/{backlog.pk}/skip/?backlog=on")) == normal


def test_a_long_queue_shows_the_rows_around_the_open_item(propose, dana, monkeypatch):
    for name, value in {"ROWS_BEFORE": 1, "ROWS_AFTER": 1, "MOST_COUNTED": 4}.items():
        monkeypatch.setattr(listing, name, value)
    actions = promises(propose, "deck", "quote", "contract", "invoice", "agenda")
    page = dana.get(f"/queue/{actions[2].pk}/")
    assert page.context["window"] == listing.Window(actions[1:4], actions[0], actions[4])
    assert page.text.count("data-count>4+<") == 2


def test_filters_and_search(propose, dana):
    old, price = conditional(propose), price_change(propose)
    old.transcript.started_at -= timedelta(days=8)
    old.transcript.save()
    said = "我明天把安全报告发给您。"
    call = call_json(
        ("林晓雯", said),
        title="澜川 100% 沟通",
        participants=[{"name": "林晓雯", "side": "seller"}],
        opportunity={"id": "opp-8", "name": "冷链平台"},
    )
    [chinese] = propose(task(said, "发送安全报告", "林晓雯", "明天"), call=call)
    for query, expected in [
        ({"type": "update_opportunity"}, [price]),
        ({"finding": "conditional"}, [old]),
        ({"finding": "some", "age": "7"}, [old]),
        ({"finding": "none", "age": "7"}, []),
        ({"age": "new"}, [price, chinese]),
        ({"age": "30"}, []),
        ({"seller": MAYA}, [old, price]),
        ({"deal": f"deal:{chinese.deal_id}"}, [chinese]),
        ({"call": price.transcript_id}, [price]),
        ({"q": " DEMO  acme "}, [old]),
        ({"q": "ｄｅｍｏ"}, [old]),
        ({"q": "报告"}, [chinese]),
        ({"q": "報告　冷链"}, [chinese]),
        ({"q": "%"}, [chinese]),
        ({"q": "demo 报告"}, []),
    ]:
        assert listed(dana.get("/queue/", query)) == expected, query
    assert '<option value="林晓雯">' in dana.get("/queue/filters/").text


@pytest.mark.parametrize("query", ["type=x", "q=%00", f"call={'9' * 30}", "deal=deal:0", f"q={'x' * 201}"])
def test_a_filter_that_makes_no_sense_is_named_and_left_out(dana, query):
    page = dana.get(f"/queue/?{query}&age=3")
    assert "was not understood" in page.text
    assert page.context["query"] == "?age=3"


def test_a_decision_keeps_the_filters(propose, dana):
    first, _price, second = conditional(propose), price_change(propose), *promises(propose, "deck")
    answer = decide(dana, first, query="?type=create_task")
    assert answer.context["url"] == f"/queue/{second.pk}/?type=create_task"


def test_reviewers_get_different_items_until_a_claim_expires(propose, dana, morgan, reviewer):
    first, last = promises(propose, "deck", "quote")
    assert (shown(morgan.get("/queue/")), shown(dana.get("/queue/"))) == (first, last)

    assert "Your colleagues have the rest open" in decide(morgan, first).text
    assert f"{reviewer} has this one open." in morgan.get("/queue/rows/").text
    assert f"{reviewer} has this one open." in morgan.get(f"/queue/{last.pk}/").text
    assert now(last).claimed_by == reviewer

    change(last, claimed_until=timezone.now())
    assert shown(morgan.get("/queue/")) == last


def test_reviewers_who_ask_at_the_same_moment_get_different_items(transactional_db, propose):
    actions = promises(propose, "deck", "quote", "contract", "invoice")
    people, together = UserFactory.create_batch(len(actions)), Barrier(len(actions))

    def ask(user):
        together.wait()
        with closing(connection):
            return claims.take_next(listing.waiting_for(user), user, None).pk

    with ThreadPoolExecutor(len(people)) as pool:
        assert sorted(pool.map(ask, people)) == [action.pk for action in actions]


def test_a_reviewer_holds_one_item_and_only_while_active(propose, dana):
    first, second = promises(propose, "deck", "quote")
    dana.get("/queue/")
    dana.get(f"/queue/{second.pk}/")
    assert now(first).claimed_by is None

    soon = timezone.now() + timedelta(seconds=5)
    change(second, claimed_until=soon)
    poll = {"open": second.pk, "version": second.version}
    dana.get("/queue/rows/", poll)
    assert now(second).claimed_until == soon
    dana.get("/queue/rows/", poll | {"active": ""})
    assert now(second).claimed_until > soon + claims.LASTS / 2


def test_an_item_that_waits_over_a_weekend_is_still_pending(propose, dana):
    [action] = promises(propose, "deck")
    change(action, created_at=timezone.now() - timedelta(days=4))
    action.transcript.started_at -= timedelta(days=4)
    action.transcript.save()
    page = dana.get("/queue/")
    assert shown(page).state == "pending"
    assert "The call is 4 days old." in page.text
    assert "Rejected" not in page.text


def test_query_counts_do_not_grow_with_the_queue(propose, dana):
    def counts(first, second):
        requests = [
            lambda: dana.get(f"/queue/{first.pk}/"),
            lambda: dana.get("/queue/rows/", {"open": first.pk, "version": first.version}),
            lambda: decide(dana, first),
            lambda: decide(dana, second, "reject", reason="too_old"),
        ]
        for request in requests:
            with CaptureQueriesContext(connection) as queries:
                assert request().status_code == 200
            yield sum("SAVEPOINT" not in each["sql"] for each in queries)

    actions = promises(propose, "deck", "quote", "contract", "invoice", "agenda", "plan", "map")
    decide(dana, actions[0])
    short = list(counts(*actions[1:3]))
    price_change(propose)
    propose(no_action())
    assert short == list(counts(*actions[3:5])) == [24, 10, 30, 18]


def test_the_benchmark_fills_with_actions_that_can_be_decided(transactional_db, dana, reviewer, monkeypatch):
    monkeypatch.setattr(fill, "TURNS_IN_A_CALL", 30)
    fill.fill(100, reviewer=reviewer)
    assert listing.waiting_for(reviewer).count() == 100
    copy = listing.waiting_for(reviewer).filter(action_type="create_task").last()
    assert copy.transcript.key.startswith("copy-")
    assert not copy.transcript.key.startswith(fill.MARK)
    assert copy.scope == copy.transcript.scope == copy.current.content.scope
    assert copy.current.text.fields["deal_id"] == copy.deal.external_id
    assert decide(dana, copy).status_code == 200
    assert now(copy).state == "approved"


def test_a_search_of_a_long_queue_says_where_it_stopped_and_goes_on(propose, dana, monkeypatch):
    monkeypatch.setattr(listing, "SEARCHED_AT_ONCE", 2)
    *_, contract, _invoice, agenda = promises(propose, "deck", "quote", "contract", "invoice", "agenda")
    first = dana.get("/queue/?q=agenda")
    assert "looks through 2 waiting items at a time" in first.text
    assert f'href="/queue/?q=agenda&amp;start={contract.pk}"' in first.text
    second = dana.get(f"/queue/?q=agenda&start={contract.pk}")
    last = dana.get("/queue/" + second.context["filters"].next_stretch)
    assert (listed(second), listed(last)) == ([], [agenda])
    assert "Search the later items" not in last.text
