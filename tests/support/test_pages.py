import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from core import jobs
from crm_sync.models import Ticket
from support.knowledge import index
from support.models import Article, Conversation, SupportOptions
from tests.stand_ins.model import Fail
from tests.support.talk import notify, search, sent_mail, ticket, use

MARKUP = "<img src=x onerror=alert(1)>"


def queries(client, url):
    with CaptureQueriesContext(connection) as made:
        assert client.get(url).status_code == 200
    return len(
        [query for query in made if "support_" in query["sql"] or "conversation:" in query["sql"]]
    ), len(made)


def test_pages_make_no_more_queries_as_a_conversation_grows(model, talk, client_of, reviewer):
    model.script(use(search(), ticket()), "Filed.", use(notify(), ticket(title="Another")), "Hello.")
    chat, client = talk(), client_of(reviewer)
    chat.approve()
    urls = [reverse(name, args=[chat.id]) for name in ("conversation", "conversation-trace")]
    urls += [reverse("conversations"), reverse("articles")]
    before = [queries(client, url) for url in urls]

    chat.write("More trouble")
    talk("Hello")

    assert [queries(client, url) for url in urls] == before
    assert [own for own, _ in before] == [3, 3, 1, 1]


def test_every_page_shows_text_as_text(model, talk, client_of, reviewer):
    model.script(
        use(search(), (MARKUP, MARKUP)), f"Ticket T-9 {MARKUP}", use(ticket(title=MARKUP)), Fail(401)
    )
    chat, client = talk(MARKUP), client_of(reviewer)
    chat.write("Well?")
    urls = [reverse(name, args=[chat.id]) for name in ("conversation", "conversation-trace")]
    urls += [reverse(name, args=[chat.actions[0].pk]) for name in ("queue-item", "action")]

    pages = [client.get(url).text for url in [*urls, reverse("conversations")]]

    assert all("&lt;img" in page and MARKUP not in page for page in pages)
    assert ["T-9" in page for page in pages[:3]] == [False, True, False]
    assert "Switch the app to offline mode." in pages[2]


def test_a_reviewer_redirects_a_notification_in_the_queue(model, talk, client_of, reviewer):
    model.script(use(notify()), "Told.")
    [action] = talk().actions
    form = {"version": action.version, "recipient": "customer", "channel": "email", "message": "We know."}

    client_of(reviewer).post(f"{reverse('queue-item', args=[action.pk])}approve/", form)
    jobs.run_due()

    assert sent_mail() == [("tom@buyer.example", "We know.")]


def test_an_open_chat_is_told_only_of_changes(talk, client_of, reviewer):
    chat, client = talk(), client_of(reviewer)
    url = reverse("conversation", args=[chat.id])
    seen = {"seen": client.get(url).context["stamp"]}
    assert client.get(url, seen).status_code == 204

    chat.approve()

    assert Ticket.objects.get().number in client.get(url, seen).text


@pytest.mark.parametrize(
    ("role", "refused"),
    [
        ("reviewer", ["add-article", "import-articles", "support-settings"]),
        ("manager", ["support-settings"]),
        ("admin", []),
    ],
)
def test_each_page_needs_its_role(request, client, client_of, role, refused):
    names = [
        "conversations",
        "start-conversation",
        "articles",
        "add-article",
        "import-articles",
        "support-settings",
    ]
    signed_in = client_of(request.getfixturevalue(role))

    assert [name for name in names if signed_in.get(reverse(name)).status_code != 200] == refused
    assert {client.get(reverse(name)).status_code for name in names} == {302}


def test_only_an_admin_erases_and_the_pages_then_say_so(talk, client_of, manager, admin):
    chat = talk()
    url = reverse("conversation-erase", args=[chat.id])
    assert client_of(manager).post(url).status_code == 403

    client = client_of(admin)
    pages = [client.post(url, follow=True), client.get(reverse("conversation-trace", args=[chat.id]))]
    pages += [
        client.get(reverse(name, args=[chat.actions[0].pk]), follow=True) for name in ("action", "queue-item")
    ]

    assert all(page.status_code == 200 and "unreachable" not in page.text for page in pages)
    assert "has been erased" in pages[0].text


def test_a_message_that_is_too_long_is_kept_in_the_form(client_of, reviewer):
    form = {"workflow": "support", "message": "x" * 4001}

    response = client_of(reviewer).post(reverse("start-conversation"), form)

    assert (response.status_code, form["message"] in response.text, Conversation.objects.count()) == (
        422,
        True,
        0,
    )


def test_a_manager_writes_imports_and_deletes_articles(client_of, manager):
    client, form = (
        client_of(manager),
        {"title": "退款 policy", "category": "billing", "body": "Zebra", "version": 0},
    )
    url = client.post(reverse("add-article"), form).url
    assert client.post(f"{url}edit/", form | {"body": "**Lion**", "version": 1}).status_code == 302
    assert client.post(f"{url}edit/", form | {"version": 1}).status_code == 422
    assert "<strong>Lion</strong>" in client.get(url).text
    assert "退款 policy" in client.get(reverse("articles"), {"q": "lions"}).text

    uploads = [SimpleUploadedFile("a.md", b"# Giraffes\nTall."), SimpleUploadedFile("b.pdf", b"%PDF-")]
    assert "Only Markdown" in client.post(reverse("import-articles"), {"files": uploads}).text
    client.post(f"{url}delete/")

    assert list(Article.objects.all()) == index.search("giraffe") != []


def test_an_admin_sets_the_teams(client_of, admin):
    client, url = client_of(admin), reverse("support-settings")
    form = {"teams-TOTAL_FORMS": 4, "teams-INITIAL_FORMS": 3, "retention_days": 90}
    form |= {"teams-0-name": "support", "teams-1-name": "engineering", "teams-2-name": "finance"}
    form |= {"teams-1-DELETE": "on", "teams-3-name": "值班", "teams-3-phone": "+86 138 0013 8000"}
    for wrong in ({"teams-3-name": "Customer"}, {"teams-3-name": "Finance"}, {"teams-3-phone": "123"}):
        assert client.post(url, form | wrong).status_code == 422

    assert client.post(url, form).status_code == 302

    teams = SupportOptions.load().teams
    assert [(team.name, team.phone) for team in teams] == [
        ("support", ""),
        ("finance", ""),
        ("值班", "+8613800138000"),
    ]
