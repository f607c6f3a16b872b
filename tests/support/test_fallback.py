"""With no model set up."""

import pytest

from config.demo import support as demo
from core import jobs
from crm_sync.models import Ticket
from support import transcript
from support.models import Article, Conversation


@pytest.mark.parametrize(
    ("message", "found"), [("How can I export my jobs?", "export"), ("忘记密码怎么办", "mima")]
)
def test_it_offers_articles_and_says_what_it_is(talk, message, found):
    chat = talk(message)

    reply = transcript.messages(chat.conversation)[-1]
    assert (chat.status, chat.actions, reply.is_fallback) == ("answered", [], True)
    assert [source.id for source in reply.sources] == [found]


@pytest.mark.parametrize(
    ("message", "priority", "team"),
    [
        ("My service is suddenly unreachable, urgent!", "urgent", "engineering"),
        ("I was charged twice, not urgent.", "medium", "finance"),
        ("Do you integrate with our telephone exchange?", "medium", "support"),
    ],
)
def test_it_proposes_a_ticket_when_nothing_fits_or_it_is_urgent(talk, message, priority, team):
    chat = talk(message)
    assert chat.status == "waiting"

    chat.approve()

    filed = Ticket.objects.get(priority=priority, team=team, description=message)
    assert chat.told[-1] == f"Automatic reply, made without a language model.\nYour ticket is {filed.number}."


def test_it_takes_several_turns_and_files_one_ticket(talk):
    chat = talk("Hello!")
    for message in ("How can I export my jobs?", "That did not help.", "Any news on the zebra?"):
        chat.write(message)
    assert chat.told[-1].endswith("has not been filed yet.")

    chat.reject()

    assert [each.summary for each in chat.actions] == ["How can I export my jobs?"]
    assert (chat.status, chat.told[-1].endswith("No ticket was filed.")) == ("answered", True)


def test_asking_for_a_person_brings_no_article_on_another_subject(talk):
    chat = talk("忘记密码怎么办")
    chat.write("That did not help with my job.")

    assert [source.id for source in transcript.messages(chat.conversation)[-1].sources] == ["mima"]


def test_the_demo_has_articles_and_conversations_in_both_languages(db):
    demo.load()
    demo.load()
    jobs.run_due()

    assert Article.objects.count() == len(list(demo.FOLDER.glob("articles/*/*.md")))
    assert sorted(Conversation.objects.values_list("language", "status")) == [
        ("en", "answered"),
        ("en", "waiting"),
        ("en", "waiting"),
        ("zh-hans", "answered"),
        ("zh-hans", "waiting"),
    ]
