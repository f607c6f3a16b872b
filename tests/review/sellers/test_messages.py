from datetime import timedelta

import pytest
from django.utils import timezone, translation

from core import accounts, jobs
from core.models import Job
from core.values import phrase
from review import decisions, policies
from review.calls import details, erasure
from review.models import CandidateAction, ChatHook, Decision, SellerMessage
from review.sellers import hooks, messages, wording
from tests.review.factories import MAYA, PROMISE, TOM, call_json, deal_update, no_action, process, task
from tests.review.queue.calls import PRICE, listed, now, promises
from tests.stand_ins.chat import Feishu, Slack
from tests.stand_ins.crm.loopback import Reply

LOUD = '<!channel> <at user_id="all">R&D</at>'


@pytest.fixture
def connect(admin, maya):
    def set_hook(server, **changes):
        given = {"service": server.service, "url": server.url + server.path, "secret": server.secret}
        hooks.set_hook(maya, **given | changes, actor=admin)

    return set_hook


@pytest.fixture
def queue(client_of, reviewer):
    return lambda query="": listed(client_of(reviewer).get(f"/queue/{query}"))


def later():
    Job.objects.update(run_at=timezone.now())
    jobs.enqueue("release_sellers_actions")
    jobs.run_due()


def states():
    return dict(SellerMessage.objects.values_list("channel", "state"))


def test_the_sellers_types_wait_a_day_and_the_rest_do_not(propose, maya, queue):
    call = call_json((MAYA, PROMISE), (MAYA, PRICE), (TOM, "Yes, agreed."))
    promise, change = propose(task(), deal_update(PRICE, "amount", "fifty-five thousand dollars"), call=call)
    assert abs(promise.with_seller_until - timezone.now() - timedelta(days=1)) < timedelta(minutes=1)
    later()
    assert queue() == [change]
    assert queue("?waits_for=seller") == [promise]
    assert queue(f"?call={promise.transcript_id}") == [promise, change]

    CandidateAction.objects.filter(pk=promise.pk).update(with_seller_until=timezone.now())
    later()
    assert queue() == [promise, change]
    details.link(promise.transcript, None, actor=maya)
    assert queue() == [promise, change]
    decisions.approve(now(promise), actor=maya, version=now(promise).version)


def test_a_call_with_no_seller_account_goes_to_the_reviewers_at_once(propose, li, queue, mailoutbox):
    assert propose(task()) == queue()
    assert mailoutbox == []


@pytest.mark.parametrize("cause", ["policy", "deactivated", "address"])
def test_what_no_seller_can_decide_any_longer_is_released(propose, admin, maya, queue, cause):
    actions = propose(task())
    if cause == "policy":
        policies.set_policy("create_task", actor=admin, sellers_decide=False)
    elif cause == "deactivated":
        accounts.set_active(maya, False, actor=admin)
    else:
        accounts.change_user(maya, email="maya@elsewhere.example", actor=admin)
    later()
    assert queue() == actions


def test_one_message_lists_the_actions_and_its_link_decides_nothing(propose, client_of, maya, mailoutbox):
    actions = promises(propose, "report", "contract", id="once")
    promises(propose, "report", "contract", "price list", id="once")
    [message] = mailoutbox
    assert (message.to, message.subject) == ([maya.email], "Acme security review: 2 actions to check")
    assert "• Create task: Send the contract" in message.body
    link = message.body.split()[-1]
    assert link.endswith(f"/calls/{actions[0].transcript_id}/check/")
    assert "Send the price list" in client_of(maya).get(link).text
    assert not Decision.objects.exists()


def test_a_call_with_no_next_step_says_so(propose, maya, mailoutbox):
    propose(no_action())
    assert mailoutbox[0].subject == "Acme security review: was nothing agreed?"


def test_backlog_and_skipped_calls_send_nothing(db, maya, mailoutbox):
    old = process(call_json(), backlog=True)
    assert process(call_json(), skip_because=phrase("Its host is excluded.")).status == "skipped"
    assert (mailoutbox, old.actions.get().with_seller_until) == ([], None)


def test_slack_gets_a_calls_words_as_text(propose, connect):
    with Slack() as slack:
        connect(slack)
        propose(task(), call=call_json(title=LOUD))
    [posted] = slack.posted
    words, link = (block["text"] for block in posted["blocks"])
    assert posted["text"].startswith('&lt;!channel&gt; &lt;at user_id="all"&gt;R&amp;D')
    assert (words["type"], words["text"].startswith(LOUD)) == ("plain_text", True)
    assert link["text"].endswith("/check/|Check the call>")
    assert states() == {"email": "sent", "chat": "sent"}


def test_feishu_gets_signed_rich_text_in_the_sellers_language(propose, connect, maya):
    accounts.set_preferences(language="zh-hans", time_zone="", wants_digest=False, actor=maya)
    with Feishu() as feishu:
        connect(feishu)
        [action] = propose(task(), call=call_json(title=LOUD))
    post = feishu.posted[0]["content"]["post"]["zh_cn"]
    with translation.override("zh-hans"):
        note = wording.about_call(action.transcript, maya)
    assert post["title"] == note.subject
    assert post["content"][-1] == [{"tag": "a", "text": note.invitation, "href": note.link}]


@pytest.mark.parametrize(
    ("kind", "reply", "state", "posted"),
    [
        (Slack, Reply(429, b"rate_limited", {"Retry-After": "30"}), "sent", 1),
        (Feishu, Reply(200, {"code": 11232, "msg": "frequency limited"}), "sent", 1),
        (Slack, Reply(500, b"rollup_error"), "unknown", 0),
        (Slack, Reply(410, b"channel_is_archived"), "failed", 0),
        (Slack, Reply(200, b"<html>Sign in</html>"), "failed", 0),
        (Feishu, Reply(200, {"code": 19024, "msg": "Key Words Not Found"}), "failed", 0),
    ],
)
def test_only_a_message_that_surely_did_not_arrive_is_sent_again(
    propose, connect, queue, kind, reply, state, posted
):
    with kind() as server:
        connect(server)
        server.replies.append(reply)
        propose(task())
        later()
    assert (states(), len(server.posted)) == ({"email": "sent", "chat": state}, posted)
    assert queue() == []


def test_a_worker_that_died_while_sending_does_not_send_again(propose, maya, mailoutbox):
    propose(task())
    SellerMessage.objects.update(state="sending")
    jobs.enqueue(messages.SEND, SellerMessage.objects.get().pk)
    later()
    assert (states(), len(mailoutbox)) == ({"email": "unknown"}, 1)


def test_a_seller_who_cannot_be_reached_is_not_waited_for(propose, client_of, admin, maya, queue, smtp):
    smtp.refusals.append("550 No such mailbox")
    assert propose(task()) == queue()
    assert "550 No such mailbox" in client_of(admin).get("/settings/sellers/").text


def test_erasing_a_call_removes_its_saved_message(propose, settings, tmp_path, admin, maya):
    settings.EMAIL_BACKEND, settings.DATA_DIR = "core.mail.EmlFileBackend", tmp_path
    [action] = propose(task())
    [saved] = tmp_path.glob("mail/*.eml")
    erasure.erase(action.transcript, actor=admin)
    assert not saved.exists()


def test_an_admin_sets_tries_and_removes_a_webhook(client_of, admin, maya):
    client, path = client_of(admin), f"/settings/sellers/{maya.pk}/"
    assert client.post(path, {"service": "slack", "url": "http://chat.example/hook"}).status_code == 422
    with Feishu() as feishu:
        for secret, said in [
            ("mistyped", "sign match fail"),
            (feishu.secret, "Feishu took the test message."),
        ]:
            client.post(path, {"service": "feishu", "url": feishu.url + feishu.path, "secret": secret})
            page = client.post(f"{path}test/", follow=True).text
            assert said in page
            assert feishu.path not in page
    client.post(f"{path}remove/")
    assert not ChatHook.objects.exists()
