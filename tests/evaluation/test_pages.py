import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from core import jobs
from evaluation.models import Change, Sample
from review.calls import erasure
from review.models import Policy
from tests.browser import assert_accessible
from tests.review.factories import task

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_admin_goes_from_samples_to_a_score_a_replay_and_a_threshold(
    page_of, admin, one_task, decide, model
):
    decide(one_task())
    decide(one_task(confidence=0.7), "not_agreed")
    decide(one_task(title=f"Send {MARKUP}"))
    page = page_of(admin)

    page.goto("/quality/")
    expect(page.get_by_role("img", name="Actions proposed 3")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Samples").click()
    page.get_by_role("link", name=f"Send {MARKUP}").click()
    page.get_by_label("Tags").fill(f"安全，{MARKUP}")
    page.get_by_role("button", name="Save the tags").click()
    page.get_by_text("Correct it").click()
    page.get_by_label("Words from the call").first.fill("I never said this")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_role("alert")).to_contain_text("not in the call")
    assert_accessible(page)
    page.get_by_label("Words from the call").first.fill("send the SOC 2 report")
    page.get_by_label("Title").first.fill("Send the report")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text("Needed an edit")).to_be_visible()
    assert Sample.objects.filter(tags__name="安全").count() == 1

    page.goto("/quality/samples/")
    page.get_by_text("Freeze as a set").click()
    page.get_by_label("Name of the set").fill("march")
    page.get_by_role("button", name="Freeze", exact=True).click()
    model.default = {"actions": [task()]}
    page.get_by_role("button", name="Evaluate").click()
    expect(page.get_by_text("0 of 3 calls")).to_be_visible()
    jobs.run_due()
    expect(page.get_by_role("row", name="Action precision 66.7%")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Acme security review").click()
    expect(page.get_by_text("Would pass its threshold")).to_be_visible()

    page.get_by_role("link", name="Replays").click()
    page.get_by_label("Calls").select_option("march")
    page.get_by_label("The team's guidance").fill(MARKUP)
    model.script(*[{"actions": [task(due_phrase=None)]}] * 2)
    page.get_by_role("button", name="Ask this model").click()
    expect(page.get_by_text("0 of 3 calls")).to_be_visible()
    jobs.run_due()
    page.get_by_role("link", name="Step through the changes").click()
    page.wait_for_load_state()
    assert_accessible(page)
    with page.expect_navigation():
        page.keyboard.press("w")
    with page.expect_navigation():
        page.keyboard.press("b")
    assert sorted(Change.objects.values_list("mark", flat=True)) == ["better", "worse"]

    page.goto("/policy/")
    page.get_by_role("link", name="See what a threshold would have done").first.click()
    expect(page.get_by_text("Not certified.")).to_be_visible()
    page.get_by_label("Move the threshold").fill("0.65")
    expect(page.locator("#outcome")).to_contain_text("Not agreed on the call")
    assert_accessible(page)
    page.get_by_role("button", name="Save this threshold").click()
    expect(page.get_by_text("Saved the threshold.")).to_be_visible()
    assert Policy.of("create_task").threshold == 0.65


@pytest.fixture
def replayed(client_of, admin, one_task, decide, model):
    """Adds two decided calls, then a set, an evaluation and a replay of all so far."""
    client = client_of(admin)

    def add(name):
        decide(one_task()), decide(one_task(), "not_agreed")
        model.default = {"actions": [task(due_phrase=None)]}
        client.post("/quality/samples/", {"freeze": "", "name": name})
        form = {
            "model": "openai:gpt-5.4",
            "prompt": "extract-1",
            "since": "2020-01-01",
            "until": "2999-01-01",
        }
        trial = client.post("/quality/evaluations/", form | {"calls": name})["Location"]
        replay = client.post("/quality/replays/", form | {"calls": " past"})["Location"]
        jobs.run_due()
        lists = ["/quality/", "/quality/samples/", "/quality/evaluations/", "/quality/replays/"]
        return [*lists, "/policy/thresholds/create_task/?threshold=0.5", f"{trial}?show=all", replay]

    return add


def test_no_page_asks_more_queries_for_more_rows(replayed, client_of, manager):
    client = client_of(manager)

    def queries(url):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    few = [queries(url) for url in replayed("few")]
    assert [queries(url) for url in replayed("more")] == few
    assert max(few) <= 20


def test_the_pages_outlive_an_erasure(replayed, client_of, admin):
    urls, change = replayed("week"), Change.objects.first()
    erasure.erase(change.after.member.revision.transcript, actor=admin)
    for url in [*urls, change.get_absolute_url(), change.after.get_absolute_url()]:
        assert client_of(admin).get(url).status_code == 200


def test_a_manager_looks_but_starts_nothing(client_of, manager, model):
    form = {"calls": "starter", "model": "offline", "prompt": "extract-1"}
    assert client_of(manager).post("/quality/evaluations/", form).status_code == 403
    assert client_of(manager).post("/quality/samples/", {"freeze": "", "name": "x"}).status_code == 403
