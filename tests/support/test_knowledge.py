from io import StringIO
from pathlib import PurePath

import pytest
from django.core.management import CommandError, call_command

from config.demo import support as demo
from core.errors import Conflict, Forbidden, Invalid
from support.knowledge import articles, files, index, passages
from support.knowledge.articles import Draft
from support.knowledge.ranking import unpacked
from support.models import Article, IndexTotals, Term


def found(question, category=None):
    return [article.slug for article in index.search(question, category)]


def test_questions_find_their_article_or_nothing(db):
    demo.load()
    expected = {
        "I forgot my password": "product-use-reset-password",
        "pasword reset": "product-use-reset-password",
        "exporting jobs as CSV": "product-use-export-jobs",
        "ＳＳＯ with Okta?": "configuration-single-sign-on",
        "Hi, Ravi in our Leeds depot tells me that the app won't sync any more, account 88123": (
            "troubleshooting-app-does-not-sync"
        ),
        "密码忘了怎么办": "product-use-reset-password-zh",
        "如何申請發票": "billing-invoices-zh",
        "系统连不上了": "troubleshooting-service-unreachable-zh",
        "怎么导出Excel报表": "product-use-export-jobs-zh",
        "What is the weather like in Paris today?": None,
        "Can you recommend a good pizza restaurant near my work?": None,
        "今天天气怎么样": None,
        "how do I": None,
        '" OR * % \0 (': None,
    }

    assert {question: next(iter(found(question)), None) for question in expected} == expected


def test_a_category_narrows_the_search(knowledge):
    assert (found("export", "product_use"), found("export", "billing")) == (["export"], [])


def test_an_empty_base_finds_nothing_and_a_lone_article_is_found(manager):
    assert found("password") == []

    articles.add(Draft(title="Reset a password", category="billing", body="Press it."), actor=manager)

    assert found("how do I reset my password") == ["reset-a-password"]


def test_the_index_follows_edits_and_deletions(knowledge, manager):
    def snapshot():
        totals = IndexTotals.load()
        return (
            totals.articles,
            totals.length,
            {t.text: sorted(unpacked(t.postings)) for t in Term.objects.all()},
        )

    before = snapshot()
    article = articles.add(Draft(title="Export", category="billing", body="Zebra jobs."), actor=manager)
    assert found("zebra") == ["export-2"]

    draft = Draft(title="Giraffe", category="billing", body="Tall jobs.")
    articles.edit(article, draft, version=1, actor=manager)
    assert (found("zebra"), found("giraffe")) == ([], ["export-2"])
    with pytest.raises(Conflict):
        articles.edit(article, draft, version=1, actor=manager)

    articles.delete(article, actor=manager)
    assert snapshot() == before


def test_a_reviewer_cannot_change_articles(reviewer):
    with pytest.raises(Forbidden):
        articles.add(Draft(title="A", category="billing", body="B"), actor=reviewer)


@pytest.mark.parametrize(
    "data",
    [
        b"---\ntitle: Get a refund\ncategory: billing\n---\nAsk us.\n\nSoon.\n",
        b'\xef\xbb\xbf---\r\nTitle: "Get a refund"\r\nCategory: Billing\r\n'
        b"tags: [a]\r\n---\r\nAsk us.\r\n\r\nSoon.",
        "\n---\ncategory: 账单\n---\n\n# Get a refund #\n\nAsk us.\n\nSoon.".encode("utf-16"),
        b"---\ncategory: billing\n---\nGet a refund\n====\nAsk us.\n\nSoon.",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    expected = Draft(title="Get a refund", category="billing", body="Ask us.\n\nSoon.")

    assert files.read(PurePath("a.md"), data, "product_use") == expected


def test_a_bare_file_takes_title_and_category_from_its_path():
    draft = files.read(PurePath("Troubleshooting/app/no-sync.md"), b"Pull down.", "billing")

    assert (draft.title, draft.category) == ("no sync", "troubleshooting")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"---\ncategory: weather\n---\nText", "category must be"),
        (b"---\ntitle: Error: 502\n---\nText", "quotation marks"),
        (b"# Only a title", "no text"),
        (b"word " * 30_000, "100,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(Invalid) as refusal:
        files.read(PurePath("a.md"), data, "billing")

    assert cause in str(refusal.value.reason)


def test_importing_a_folder_again_updates_it_and_one_bad_file_loses_no_other(db, tmp_path):
    for name, text in {"a.md": "# A\nZebra.", "b.md": "# B\nLion.", ".git/c.md": "x", "d.png": "x"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    call_command("import_articles", tmp_path, stdout=StringIO())
    (tmp_path / "a.md").write_text("# A\nGiraffe.")
    (tmp_path / "e.md").write_text("")
    out, errors = StringIO(), StringIO()

    with pytest.raises(CommandError):
        call_command("import_articles", tmp_path, stdout=out, stderr=errors)

    assert (out.getvalue(), errors.getvalue()) == (
        "0 added, 1 changed, 1 unchanged.\n",
        "e.md: The file is empty.\n",
    )
    assert (Article.objects.count(), found("zebra"), found("giraffe")) == (2, [], ["a"])


def test_a_long_article_is_cut_around_what_was_asked():
    filler = ["Nothing of note here. " * 5] * 40

    text = passages.excerpt("\n\n".join([*filler, "Refunds take a week.", *filler]), "refund", 500)

    assert ("Refunds take a week." in text, len(text) < 520, text[:3], text[-3:]) == (
        True,
        True,
        "[…]",
        "[…]",
    )


def test_markdown_cannot_carry_markup_scripts_or_pictures():
    html = passages.as_html("**Bold** <script>x</script> [a](javascript:x) ![b](https://else.example/b.png)")

    assert "<strong>Bold</strong>" in html
    assert not any(each in html for each in ("<script", 'href="javascript', "<img"))
