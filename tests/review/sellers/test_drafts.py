import pytest
from django.utils import timezone

from core import jobs
from crm_sync.models import CrmTask, LoggedMail
from review import decisions, policies
from review.kinds.attachments import promises_attachment
from tests.review.factories import MAYA, TOM, call_json, follow_up
from tests.review.sellers.calls import press

ATTACHED = "I'll send the SOC 2 report tomorrow. It is attached."


@pytest.mark.parametrize(
    "text",
    [
        "I've attached the SOC 2 report.",
        "Please find the order form for your review.",
        "See the ATTACHMENT.",
        "Enclosed is our proposal.",
        "Here’s the updated pricing deck we went through.",
        "I have also included our two\ncase studies.",
        "The slides are included with this email.",
        "报价单详见附件。",
        "随信附上合同，请查收。",
        "現附上報價單",
        "方案已整理好，烦请查收",
        "合同见attachment。",
    ],
)
def test_words_that_promise_a_file(text):
    assert promises_attachment(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'll send the report tomorrow.",
        "A free month, no strings attached.",
        "Your attach rate was 12%.",
        "Here is a recap of what we agreed.",
        "The plan includes a monthly report.",
        "我们在贵司附近见面。",
        "本邮件没有附件，报价周五发给您。",
        "另附加两个账号的费用不变。",
    ],
)
def test_words_that_do_not(text):
    assert not promises_attachment(text)


def test_a_promised_attachment_is_a_draft_and_never_automatic(propose, client_of, admin, maya, mailoutbox):
    policies.set_policy("send_follow_up", actor=admin, mode="auto", spot_check=0)
    [letter] = propose(follow_up(body=ATTACHED))
    assert (letter.state, letter.current.text.fields["handling"]) == ("pending", "draft")
    assert "attachment" in {each.code for each in letter.current.text.reasons}
    assert press(client_of(maya), letter).status_code == 200
    jobs.run_due()
    draft = CrmTask.objects.get()
    assert (draft.assignee.name, draft.deal.name, draft.due_date) == (
        MAYA,
        "Acme renewal",
        timezone.localdate(),
    )
    assert draft.description == f"To: Tom Ruiz <tom@acme.example>\nSubject: SOC 2 report\n\n{ATTACHED}"
    assert [message.to for message in mailoutbox] == [[maya.email]]


def test_a_person_can_send_it_all_the_same_and_it_is_logged_on_the_contact(propose, reviewer, mailoutbox):
    [letter] = propose(follow_up(body=ATTACHED))
    decisions.approve(letter, actor=reviewer, version=letter.version, edits={"handling": "send"})
    jobs.run_due()
    assert [message.to for message in mailoutbox] == [["tom@acme.example"]]
    assert (LoggedMail.objects.get().contact.name, CrmTask.objects.count()) == (TOM, 0)


def test_a_follow_up_with_no_address_can_still_be_handed_over(propose, client_of, maya):
    people = [call_json()["participants"][0], {"name": TOM, "side": "buyer"}]
    [letter] = propose(follow_up(), call=call_json(participants=people))
    client = client_of(maya)
    assert press(client, letter).status_code == 422
    assert "Maya Chen gets a CRM task" in press(client, letter, "preview", handling="draft").text
    assert press(client, letter, handling="draft").status_code == 200
    jobs.run_due()
    assert CrmTask.objects.get().description.startswith("To: Tom Ruiz\n")
