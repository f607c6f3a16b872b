from core import jobs
from crm_sync.models import CrmTask
from review import decisions
from tests.review.factories import task
from tests.review.queue.calls import now, promises
from tests.review.sellers.calls import press


def test_a_decision_can_be_undone_until_it_is_written(propose, client_of, maya):
    [action], client = propose(task()), client_of(maya)
    assert "Nothing is left for you to check." in press(client, action, title="Send both reports").text
    assert press(client, now(action), "undo").status_code == 200
    assert now(action).with_seller_until == action.with_seller_until
    press(client, now(action), title="Send the audit")
    jobs.run_due()
    assert CrmTask.objects.get().title == "Send the audit"
    assert "already been written" in press(client, now(action), "undo").text


def test_a_bad_edit_is_shown_and_kept_even_without_scripts(propose, client_of, maya):
    [action] = propose(task())
    sent = {"version": action.version, "title": "My own title", "due_date": "someday"}
    answer = client_of(maya).post(f"/actions/{action.pk}/check/approve/", sent)
    assert (answer.status_code, now(action).state) == (422, "pending")
    assert "My own title" in answer.text
    assert "Enter a valid date." in answer.text


def test_a_reviewer_who_was_first_is_named(propose, client_of, reviewer, maya):
    [action] = propose(task())
    decisions.reject(now(action), actor=reviewer, version=action.version, reason="other")
    answer = press(client_of(maya), action)
    assert (answer.status_code, "dana has already rejected" in answer.text) == (409, True)


def test_query_count(propose, client_of, maya, django_assert_num_queries):
    path, client = f"/calls/{promises(propose, 'report', 'deck')[0].transcript_id}/check/", client_of(maya)
    with django_assert_num_queries(27):
        client.get(path)
