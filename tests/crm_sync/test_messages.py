"""E-mail against aiosmtpd, and text messages and webhooks against servers on loopback."""

import base64

import pytest
from standardwebhooks import Webhook as Verifier

from benchmarks.servers import free_port
from core.i18n import say
from core.models import Erasable
from crm_sync import mail, outbox, sms, webhooks
from crm_sync.models import Contact, LoggedMail, Webhook
from crm_sync.settings import CrmSettings
from crm_sync.writes import Sms
from tests.crm_sync.factories import an_email, approve, deliver, new_task, run, run_to_rest, wait
from tests.stand_ins.crm.loopback import Receiver, Reply

pytestmark = pytest.mark.django_db

TEXT = Sms(to="+15005550006", body="工单 T-1 & more")


@pytest.fixture
def twilio(settings):
    with Receiver(Reply(201, {"sid": "SM1"})) as server:
        account = {"twilio_account_sid": "AC1", "twilio_auth_token": "secret", "twilio_from": "+15005550001"}
        settings.CRM = CrmSettings(**account, twilio_url=server.url)
        yield server


@pytest.fixture
def hook(admin):
    with Receiver(Reply(204)) as server:
        server.endpoint = webhooks.add_endpoint(f"{server.url}/hook", actor=admin)
        yield server


def test_mail_has_a_stable_id_and_the_seller_to_reply_to(smtp):
    delivery = deliver(an_email(subject="报价\r\nBcc: eve@else.example", body="您好\n.\nFrom here"))
    [message] = smtp.messages
    assert (smtp.recipients, message["Subject"]) == (["tom@acme.example"], "报价 Bcc: eve@else.example")
    assert (message["Reply-To"], message["Message-ID"].strip()) == (
        "maya@vendor.example",
        delivery.external_id,
    )
    assert delivery.key in delivery.external_id
    assert message.get_content().splitlines() == ["您好", ".", "From here"]


def test_mail_with_no_answer_waits_for_a_person(smtp, admin):
    smtp.hangs_up = True
    delivery = run_to_rest(approve(an_email()))
    outbox.retry(delivery, actor=admin)
    assert (run_to_rest(delivery).state, len(smtp.messages)) == ("unknown", 1)
    smtp.hangs_up = False
    outbox.resend(delivery, actor=admin)
    assert run(delivery).state == "done"
    assert [each["Message-ID"].strip() for each in smtp.messages] == [mail.message_id(delivery.key)] * 2


@pytest.mark.parametrize(
    ("answer", "state", "sent"), [("451 Later", "done", 1), ("550 No such user", "failed", 0)]
)
def test_the_mail_servers_answer_decides(smtp, answer, state, sent):
    smtp.refusals = [answer]
    delivery = run_to_rest(approve(an_email()))
    assert (delivery.state, len(smtp.messages), answer in say(delivery.error)) == (state, sent, not sent)


def test_mail_waits_for_a_server_that_is_down(smtp, settings):
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    delivery = deliver(an_email())
    assert (delivery.state, mail.check().ok) == ("waiting", False)
    settings.EMAIL_PORT = port
    assert (run_to_rest(delivery).state, len(smtp.messages), mail.check().ok) == ("done", 1, True)


def test_two_addresses_in_one_are_refused(smtp):
    assert (deliver(an_email(to="tom@acme.example, eve@else.example")).state, smtp.messages) == ("failed", [])


def test_mail_that_was_only_filed_is_not_logged_in_an_outside_crm(hubspot, settings):
    settings.EMAIL_BACKEND = "core.mail.EmlFileBackend"
    assert (deliver(an_email()).state, hubspot.mail(hubspot.contact)) == ("done", [])


def test_logged_mail_is_shown_and_erased(smtp, client_of, reviewer):
    contact = Contact.objects.create(name="Tom", email="tom@acme.example")
    deliver(an_email())
    assert "Here is the report." in client_of(reviewer).get(f"/crm/contacts/{contact.pk}/").text
    outbox.erase("call:1")
    assert not LoggedMail.objects.exists()


def test_a_text_message_goes_to_twilio(twilio):
    assert deliver(TEXT).external_id == "SM1"
    [request] = twilio.requests
    assert (request.path, request.form) == (
        "/2010-04-01/Accounts/AC1/Messages.json",
        {"To": TEXT.to, "From": "+15005550001", "Body": TEXT.body},
    )
    assert base64.b64decode(request.headers["Authorization"].split()[1]) == b"AC1:secret"
    assert sms.check().ok


@pytest.mark.parametrize(
    ("reply", "state", "requests"),
    [
        (None, "unknown", 1),
        (Reply(500), "unknown", 1),
        (Reply(400, {"code": 21211, "message": "Invalid 'To' Phone Number"}), "failed", 1),
        (Reply(429, headers={"Retry-After": 0}), "done", 2),
    ],
)
def test_a_text_message_is_repeated_only_when_it_was_not_taken(twilio, reply, state, requests):
    twilio.replies = [reply]
    assert (run_to_rest(approve(TEXT)).state, len(twilio.requests)) == (state, requests)


def test_a_webhook_passes_the_reference_verifier_and_keeps_its_id(hook):
    hook.replies = [Reply(500), None]
    delivery = deliver(new_task(title="发报价"))
    deliver(new_task(title="x" * 300))
    for _ in range(3):
        wait(10)
        run(delivery)
    events = [
        Verifier(hook.endpoint.secret).verify(each.content, dict(each.headers)) for each in hook.requests
    ]
    assert [each.headers["webhook-id"] for each in hook.requests] == [f"msg_{delivery.key}"] * 3
    assert events == [events[0]] * 3
    assert (events[0]["type"], events[0]["data"]["write"]["title"]) == ("write.new_task", "发报价")


def test_a_webhook_that_gave_up_can_be_sent_again(hook, admin):
    hook.replies = [Reply(410)]
    delivery = deliver(new_task())
    assert Webhook.objects.get().state == "failed"
    webhooks.resend_failed(hook.endpoint, actor=admin)
    run(delivery)
    assert (Webhook.objects.get().state, len(hook.requests)) == ("done", 2)


def test_an_erased_call_sends_no_more_webhooks(hook):
    hook.replies = [Reply(500)]
    delivery = deliver(new_task())
    outbox.erase("call:1")
    Erasable.objects.erase("call:1")
    wait(10)
    run(delivery)
    assert (Webhook.objects.get().state, len(hook.requests)) == ("cancelled", 1)
