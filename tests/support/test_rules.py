"""Each of the prompt's decision rules, played by a scripted model on each wire format."""

from crm_sync.models import Ticket
from review.models import CandidateAction, Decision
from support.agent.events import AgentReplied
from tests.support.talk import notify, offered, search, sent_mail, ticket, use, with_the_number


def test_a_question_is_answered_from_an_article(any_model, talk):
    any_model.script(use(search("export jobs"), thinking="sealed"), "Choose Export. [kb:export]")

    chat = talk("How do I export my jobs?")

    assert (chat.status, chat.told, chat.actions) == ("answered", ["Choose Export. [Export jobs]"], [])
    assert [source.id for source in chat.history.last(AgentReplied).sources] == ["export"]
    first, second = any_model.requests
    assert "# Decision rules" in first.text
    assert "Open Jobs and choose Export." in second.text
    assert offered(first, "create_ticket")["assigned_team"]["enum"] == ["support", "engineering", "finance"]
    assert not any(detail in second.text for detail in ("Tom Ruiz", "buyer.example", "vendor.example", "C-7"))


def test_a_question_that_nothing_answers_becomes_a_ticket(any_model, talk):
    any_model.script(
        use(search("webhook signature", category="configuration")),
        use(ticket(priority="low", assigned_team="Support")),
        with_the_number("Your ticket is {}."),
    )

    chat = talk("How do I configure webhook signatures?")
    assert (chat.status, chat.results, Ticket.objects.count()) == ("waiting", [{"articles": []}], 0)
    assert "waiting for our staff" in chat.told[0]

    chat.approve()
    filed = Ticket.objects.get()
    assert (filed.team, filed.priority, filed.customer_id) == ("support", "low", "C-7")
    assert (chat.status, chat.told[-1]) == ("answered", f"Your ticket is {filed.number}.")


def test_a_fault_gets_a_workaround_and_a_ticket(any_model, talk):
    any_model.script(
        use(search(), ticket(priority="high")), with_the_number("Go offline [kb:outage]. Ticket {}.")
    )

    chat = talk("The board does not load.")
    assert [source.id for source in chat.history.events[-1].sources] == ["outage"]

    chat.approve()
    assert chat.told[-1] == f"Go offline [The service is unreachable]. Ticket {Ticket.objects.get().number}."


def test_billing_goes_to_finance_with_no_person_when_that_is_automatic(any_model, talk, set_mode):
    set_mode("create_ticket", "auto")
    any_model.script(use(ticket(priority="medium", assigned_team="finance")), with_the_number("工单号是{}。"))

    chat = talk("这个月被重复扣费了")

    filed = Ticket.objects.get(team="finance")
    assert (chat.status, chat.told) == ("answered", [f"工单号是{filed.number}。"])
    assert chat.conversation.language == "zh-hans"
    assert [(each.actor, each.policy) for each in Decision.objects.all()] == [(None, "create_ticket v1")]


def test_an_outage_gets_one_urgent_ticket_and_one_notification(any_model, talk):
    any_model.script(
        use(notify(), ticket(), thinking="sealed"), with_the_number("The team knows. Ticket {}.")
    )

    chat = talk()
    assert [each.priority for each in chat.actions] == [CandidateAction.Priority.URGENT] * 2

    chat.approve(1)
    number = Ticket.objects.get(priority="urgent").number
    assert (chat.status, sent_mail(), len(any_model.requests)) == ("waiting", [], 1)
    assert chat.told[-1] == f"Your ticket is {number}. Another step is still waiting."

    chat.approve(0)
    assert sent_mail() == [("engineering@vendor.example", "A customer is down.")]
    assert (chat.status, Ticket.objects.count(), len(any_model.requests)) == ("answered", 1, 2)


def test_a_customer_who_writes_while_waiting_is_answered_and_later_told_the_outcome(any_model, talk):
    any_model.script(use(ticket()), "It is still waiting.", with_the_number("It is filed as {}."))
    chat = talk()

    chat.write("Any news?")
    assert (chat.status, chat.told[-1]) == ("waiting", "It is still waiting.")
    assert '"status": "pending"' in any_model.requests[1].text

    chat.approve()
    assert (chat.status, chat.told[-1]) == ("answered", f"It is filed as {Ticket.objects.get().number}.")
