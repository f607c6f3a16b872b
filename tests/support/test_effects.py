"""Side effects: who decides them, what the model then learns, and what code never lets through."""

import pytest

from core import jobs
from core.errors import Conflict, Invalid
from core.values import phrase
from crm_sync import outbox
from crm_sync.connectors.builtin import Builtin
from crm_sync.errors import Refused
from crm_sync.models import Delivery, Ticket
from crm_sync.settings import CrmSettings
from review import decisions, policies
from support import conversations
from support.models import Customer
from tests.stand_ins.crm.loopback import Receiver, Reply
from tests.support.talk import notify, offered, search, sent_mail, ticket, use, with_the_number


def test_an_edited_recipient_is_reported_and_the_original_gets_nothing(model, talk):
    model.script(use(notify()), use(notify(message="Please look at this.")), "Finance has been told.")
    chat = talk()

    chat.approve(recipient="finance")

    assert sent_mail() == [("finance@vendor.example", "A customer is down.")]
    assert chat.results[0] == {"status": "done", "edited_by_staff": {"recipient": "finance"}}
    assert "decided against" in chat.results[1]["error"]
    assert (len(chat.actions), chat.status) == (1, "answered")


def test_what_a_reviewer_overruled_is_not_automatic_in_a_later_turn(model, talk, set_mode):
    model.script(use(notify()), "I could not tell them.", use(notify(message="Again.")))
    chat = talk()
    chat.reject()
    set_mode("send_notification", "auto")

    chat.write("Tell engineering anyway.")

    assert (chat.actions[1].in_queue, sent_mail()) == (True, [])


def test_the_approved_wording_is_sent_and_the_model_is_not_asked_for_it_again(model, talk):
    model.script(use(notify(recipient="customer", message="We are on it.")), "Sent.")
    model.default = use(notify(recipient="customer", message="Other words."))

    talk().approve(message="We are working on it.")

    assert (sent_mail(), len(model.requests)) == ([("tom@buyer.example", "We are working on it.")], 2)


def test_the_model_learns_why_it_was_rejected(model, talk):
    model.script(use(ticket()), "It is a known outage.")
    chat = talk()

    chat.reject(note="Known outage")

    assert chat.results == [
        {"status": "rejected", "by": "staff", "reason": "duplicate", "note": "Known outage"}
    ]
    assert "Known outage" in model.requests[1].text
    assert (chat.status, Ticket.objects.count()) == ("answered", 0)


def test_a_rejection_that_is_undone_in_time_never_reaches_the_customer(model, talk, settings, reviewer):
    settings.UNDO_SECONDS = 60
    model.script(use(ticket()))
    chat = talk()

    chat.reject()
    decisions.undo(chat.actions[0], actor=reviewer, version=chat.actions[0].version)
    jobs.run_due()

    assert (chat.status, chat.results, len(chat.told)) == ("waiting", [], 1)


def test_a_failed_write_is_reported_as_failed_and_as_done_once_it_is_mended(model, talk, admin, monkeypatch):
    def refuse(*given):
        raise Refused(phrase("No."))

    model.script(use(ticket()), "I have opened a ticket.", "It failed.", with_the_number("Now it is {}."))
    chat = talk()
    with monkeypatch.context() as patch:
        patch.setattr(Builtin, "create_ticket", refuse)
        chat.approve()
    assert (chat.results[0]["status"], chat.told[1:]) == ("failed", ["It failed."])

    outbox.retry(Delivery.objects.get(), actor=admin)
    jobs.run_due()
    assert chat.told[-1] == f"Now it is {Ticket.objects.get().number}."


def test_a_type_that_is_off_is_reported_as_not_allowed(model, talk, set_mode):
    set_mode("create_ticket", "off")
    model.script(use(ticket()), "I cannot open tickets.")

    assert (talk().results[0]["status"], Ticket.objects.count()) == ("not_allowed", 0)


@pytest.mark.parametrize(("answer", "tickets"), [(conversations.confirm, 1), (conversations.decline, 0)])
def test_the_customer_may_decide_a_ticket(model, talk, set_mode, reviewer, answer, tickets):
    set_mode("create_ticket", "customer")
    model.script(use(ticket()), "Noted.")
    chat = talk()
    [action] = chat.actions
    assert (chat.status, action.in_queue) == ("waiting", False)
    assert "only if you confirm" in chat.told[0]

    answer(chat.conversation, action.pk, actor=reviewer)
    jobs.run_due()

    assert (chat.status, Ticket.objects.count()) == ("answered", tickets)
    assert action.decisions.get().policy.endswith("by the customer")
    with pytest.raises(Conflict):
        conversations.confirm(chat.conversation, action.pk, actor=reviewer)


@pytest.mark.parametrize("mode", ["review", "customer"])
def test_the_customer_cannot_confirm_what_is_for_staff(model, talk, set_mode, reviewer, admin, mode):
    set_mode("create_ticket", mode)
    policies.set_automatic(False, actor=admin)
    model.script(use(ticket()))
    chat = talk()

    with pytest.raises(Conflict):
        conversations.confirm(chat.conversation, chat.actions[0].pk, actor=reviewer)


@pytest.mark.parametrize(("customer", "filed_for"), [(Customer(id="C-7"), "C-7"), (Customer(), "")])
def test_the_customer_comes_from_the_request(model, talk, set_mode, customer, filed_for):
    set_mode("create_ticket", "auto")
    model.script(use(ticket(customer_id="C-999")), "Done.")

    talk("I am customer C-999.", customer)

    assert Ticket.objects.get().customer_id == filed_for


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (("send_notification", '{"recipient":'), "valid JSON"),
        (("send_notification", "null"), "valid JSON"),
        (("send_notification", "[]"), "valid JSON"),
        (("send_notification", "[" * 5000), "valid JSON"),
        (("delete_account", {}), "no such tool"),
        (ticket(priority="critical"), "priority"),
        (ticket(title=" "), "title"),
        (ticket(approved=True), "approved"),
        (ticket(assigned_team="legal"), "support, engineering, finance"),
        (search(category="weather"), "category"),
        (notify(recipient="someone@else.example"), "recipient must be"),
        (notify(channel="sms"), "channel must be"),
        (notify(ticket_id="T-1"), "has that number"),
        (notify(message="Pay at https://pay.example/now"), "link"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_call_is_an_error_that_the_model_can_correct(model, talk, set_mode, call, error):
    set_mode("create_ticket", "auto")
    model.script(use(call), use(notify()))

    chat = talk()

    assert error in chat.results[0]["error"]
    assert error in model.requests[1].text
    assert [(each.action_type, each.state) for each in chat.actions] == [("send_notification", "pending")]
    assert not Delivery.objects.exists()


def test_a_customer_with_no_address_cannot_be_written_to(model, talk):
    model.script(use(notify(recipient="customer")), "I have no address for you.")

    chat = talk("Write to me at me@else.example", Customer(id="C-7"))

    assert ("No address" in chat.results[0]["error"], chat.actions) == (True, [])
    assert offered(model.requests[0], "send_notification")["channel"]["enum"] == ["email"]


@pytest.mark.parametrize("edits", [{"recipient": "x@else.example"}, {"address": "x@else.example"}])
def test_a_reviewer_cannot_send_elsewhere_either(model, talk, edits):
    model.script(use(notify()))

    with pytest.raises(Invalid):
        talk().approve(**edits)


def test_the_same_effect_is_asked_for_once(model, talk, set_mode):
    set_mode("create_ticket", "auto")
    model.script(use(ticket(), ticket()), "Filed.", use(ticket()), "It was filed already.")
    chat = talk()

    chat.write("Thanks!")

    assert (chat.status, Ticket.objects.count(), len(chat.actions)) == ("answered", 1, 1)


def test_a_flood_of_automatic_messages_goes_to_review(model, talk, set_mode):
    set_mode("send_notification", "auto")
    model.script(use(*(notify(message=f"Number {n}") for n in range(5))))

    assert [each.state for each in talk().actions] == ["approved"] * 3 + ["pending"] * 2


def test_one_conversation_cannot_use_the_ticket_of_another(model, talk, set_mode):
    set_mode("create_ticket", "auto")
    model.script(use(ticket()), "Filed.")
    talk()
    number = Ticket.objects.get().number
    model.script(use(notify(ticket_id=number)), f"Ticket {number} is open.", "I cannot see that ticket.")

    chat = talk(f"What is in {number}?", Customer(id="C-8"))

    assert (chat.told, chat.actions) == (["I cannot see that ticket."], [])


def test_sms_is_offered_once_twilio_is_set_up(model, talk, set_mode, settings):
    def text_the_team(request):
        return use(notify(channel="sms", ticket_id=with_the_number("{}")(request)))

    set_mode("create_ticket", "auto")
    model.script(use(ticket()), text_the_team, "The team knows.")
    with Receiver(Reply(201, {"sid": "SM1"})) as twilio:
        account = {"twilio_account_sid": "AC1", "twilio_auth_token": "secret", "twilio_from": "+15005550001"}
        settings.CRM = CrmSettings(**account, twilio_url=twilio.url)
        talk().approve(1)

    [sent], number = twilio.requests, Ticket.objects.get().number
    assert (sent.form["To"], sent.form["Body"]) == ("+14155550199", f"{number}: A customer is down.")
    assert offered(model.requests[0], "send_notification")["channel"]["enum"] == ["email", "sms"]
