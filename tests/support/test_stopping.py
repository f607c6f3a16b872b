"""Each way in which the agent stops, and the hand-over that follows."""

from datetime import timedelta

import pytest

from core.values import phrase
from crm_sync import outbox
from crm_sync.connectors.builtin import Builtin
from crm_sync.errors import Refused
from crm_sync.models import Ticket
from review import policies
from review.models import Decision
from support.agent import asking
from support.agent.events import AgentStopped
from support.knowledge import articles
from support.knowledge.articles import Draft
from tests.stand_ins.model import Fail, Say
from tests.support.talk import let_time_pass, search, use


def assert_handed_over(chat, because):
    filed = Ticket.objects.get()
    assert because in str(chat.history.last(AgentStopped).reason)
    assert (chat.status, chat.conversation.needs_reply) == ("handed_off", True)
    assert chat.told[-1].endswith(f"Your ticket is {filed.number}.")
    assert (filed.team, filed.customer_id) == ("support", "C-7")
    assert chat.history.events[0].text in filed.description
    assert [(each.actor, each.policy) for each in Decision.objects.all()] == [(None, "system hand-over v1")]


def test_it_stops_at_ten_iterations(any_model, talk):
    drafts = [(f"n{n}", Draft(title=f"topic{n}", category="billing", body="Text.")) for n in range(12)]
    articles.import_all(drafts, actor=None)
    any_model.script(*(use(search(f"topic{n}")) for n in range(12)))

    assert_handed_over(talk(), "10 iterations")
    assert len(any_model.requests) == 10


def test_it_stops_when_it_repeats_a_call(any_model, talk):
    any_model.script(use(search("export jobs")), use(("search_knowledge_base", {"query": "Export  JOBS"})))

    chat = talk("Where is export?")

    assert_handed_over(chat, "repeated")
    assert (len(chat.results), Ticket.objects.get().priority) == (1, "high")


def test_it_stops_when_it_makes_no_progress(any_model, talk):
    any_model.script(use(search("export")), use(search("export jobs")), use(("nothing", {})), Say(""))

    assert_handed_over(talk(), "no progress")
    assert (len(any_model.requests), Ticket.objects.get().priority) == (4, "urgent")


def test_it_stops_when_the_model_stays_unavailable(any_model, talk):
    any_model.default = Fail(503)

    chat = talk()
    assert (chat.status, chat.told, len(any_model.requests)) == ("running", [], 1)
    for _ in range(3):
        let_time_pass()

    assert_handed_over(chat, "busy or failing")
    assert len(any_model.requests) == 4


@pytest.mark.parametrize(
    ("step", "because"),
    [
        (Fail(401), "API key"),
        (Fail(429, headers={"Retry-After": "900"}), "busy"),
        (Say("Open Sett", finish="length"), "ran out of room"),
        (use(*(search(f"word{n}") for n in range(9))), "at once"),
    ],
)
def test_it_stops_at_once_when_waiting_would_not_help(model, talk, step, because):
    model.script(step)

    assert_handed_over(talk(), because)


def test_a_passing_failure_of_the_model_costs_only_a_wait(model, talk):
    model.script(Fail(500), "Hello.")
    chat = talk("Hello")

    let_time_pass()

    assert (chat.status, chat.told, Ticket.objects.count()) == ("answered", ["Hello."], 0)


def test_no_policy_or_switch_holds_the_hand_over(model, talk, admin, set_mode):
    set_mode("create_ticket", "off")
    policies.set_automatic(False, actor=admin)
    model.script(Fail(401))

    assert_handed_over(talk(), "API key")


def test_a_crash_of_the_job_still_reaches_a_person(model, talk, monkeypatch):
    monkeypatch.setattr(asking, "ask", lambda *given: 1 / 0)

    assert_handed_over(talk(), "ZeroDivisionError")


def test_it_does_not_say_that_it_handed_over_before_the_ticket_exists(model, talk, admin, monkeypatch):
    monkeypatch.setattr("support.agent.actions.PROMPT_WRITE", timedelta(0))
    outbox.set_writes(False, actor=admin)
    model.script(Fail(401))

    chat = talk()
    assert (chat.status, Ticket.objects.count()) == ("waiting", 0)
    assert "not filed yet" in chat.told[-1]

    outbox.set_writes(True, actor=admin)
    let_time_pass()
    assert_handed_over(chat, "API key")


def test_it_says_so_when_the_hand_over_ticket_fails(model, talk, monkeypatch):
    def refuse(*given):
        raise Refused(phrase("No."))

    monkeypatch.setattr(Builtin, "create_ticket", refuse)
    model.script(Fail(401))

    chat = talk()

    assert (chat.status, chat.conversation.needs_reply) == ("handed_off", True)
    assert "could not make sure that a ticket was filed" in chat.told[-1]


def test_the_agent_stays_silent_after_a_hand_over(model, talk):
    model.script(Fail(401))
    chat = talk()

    chat.write("Hello?")

    assert (chat.status, len(chat.told), len(model.requests)) == ("handed_off", 1, 1)
