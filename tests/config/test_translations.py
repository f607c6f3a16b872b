"""The Chinese catalogue is whole, compiled, and reaches pages, findings and mail."""

import re
import shutil
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

import polib
import pytest
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.management import call_command
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation

from core import accounts
from core.i18n import say
from core.models import AuditEvent
from review import policies
from review.queue import digest
from tests.core.factories import UserFactory
from tests.programs import need
from tests.review.factories import MAYA, TOM, call_json, process, task

ROOT = Path(__file__).parents[2]
PO = Path("locale/zh_Hans/LC_MESSAGES/django.po")
# What must survive translation: placeholders, markup, commands and the names of settings.
KEPT = re.compile(r"%\(\w+\)[sd]|%%|</?\w+>|`[^`]+`|[A-Z]+(?:_[A-Z]+)+")


def texts(catalogue):
    return {(each.msgctxt, each.msgid): each.msgstr or each.msgstr_plural[0] for each in catalogue}


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(ROOT / PO)


@pytest.fixture
def chinese(db):
    return UserFactory(role="admin", language="zh-hans", email="li@vendor.example", wants_digest=True)


def test_every_string_in_the_source_is_translated(tmp_path):
    need("xgettext")
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    with chdir(copy), pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.conf.settings.LOCALE_PATHS", [copy / "locale"])
        call_command("makemessages", verbosity=0)

    found = polib.pofile(copy / PO)
    assert [each.msgid for each in found if not each.translated()] == []
    sources = {Path(path).suffix for each in found for path, _ in each.occurrences}
    assert sources == {".py", ".html", ".txt"}
    assert found.find("Not firm: “%(words)s”"), "phrase() is collected"


def test_translations_keep_their_placeholders(catalogue):
    translated = texts(catalogue)
    changed = [
        each.msgid
        for each in catalogue
        if sorted(KEPT.findall(each.msgid_plural or each.msgid))
        != sorted(KEPT.findall(translated[each.msgctxt, each.msgid]))
    ]
    assert changed == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    assert texts(polib.mofile((ROOT / PO).with_suffix(".mo"))) == texts(catalogue)


def test_no_other_catalogue_overrides_ours(catalogue):
    def said(entry):
        if entry.msgid_plural:
            return translation.ngettext(entry.msgid, entry.msgid_plural, 2)
        if entry.msgctxt:
            return translation.pgettext(entry.msgctxt, entry.msgid)
        return translation.gettext(entry.msgid)

    with translation.override("zh-hans"):
        assert {(each.msgctxt, each.msgid): said(each) for each in catalogue} == texts(catalogue)


@pytest.mark.parametrize(
    ("page", "words"),
    [("calls", "暂无通话"), ("tasks", "暂无任务"), ("policy", "目标错误率"), ("users", "上次登录")],
)
def test_pages_are_in_the_users_language(client_of, chinese, page, words):
    text = client_of(chinese).get(reverse(page)).text
    assert '<html lang="zh-hans"' in text
    assert words in text


def test_a_stored_finding_is_in_each_readers_language(client_of, chinese, reviewer, propose):
    hedged = "Maybe I'll send the SOC 2 report tomorrow."
    [action] = propose(task(hedged), call=call_json((MAYA, hedged), (TOM, "Great, thanks.")))

    assert "语气不确定：“" in client_of(chinese).get(action.get_absolute_url()).text
    assert "Not firm: “" in client_of(reviewer).get(action.get_absolute_url()).text


def test_the_offline_extractors_reason_is_translated(client_of, chinese):
    action = process(call_json()).actions.get()
    for path in (action.get_absolute_url(), reverse("queue-item", args=[action.pk])):
        assert "发言人表示会做这件事。" in client_of(chinese).get(path).text


def test_a_models_reason_stays_as_it_was_written(client_of, chinese, propose):
    [action] = propose(task(reason="<b>100%</b> of %(it)s"))
    for path in (action.get_absolute_url(), reverse("queue-item", args=[action.pk])):
        assert "&lt;b&gt;100%&lt;/b&gt; of %(it)s" in client_of(chinese).get(path).text


def test_roles_types_and_modes_follow_the_reader_and_not_the_writer(chinese):
    with translation.override("zh-hans"):
        accounts.add_user("Manager", role="reviewer", actor=chinese)
        policies.set_policy("create_task", actor=chinese, mode="off", threshold=0.9)
        summaries = list(AuditEvent.objects.order_by("pk").values_list("summary", flat=True))
        added, saved = map(say, summaries)
    assert added == "添加了用户 Manager，角色为审核员"
    assert re.fullmatch(r"保存了策略“创建任务”v\d：关闭，阈值 0\.90", saved)
    with translation.override("en"):
        assert say(summaries[0]) == "Added the user Manager as Reviewer"


def test_a_moment_is_in_the_users_language_and_time_zone():
    with translation.override("zh-hans"), timezone.override("Asia/Shanghai"):
        text = render_to_string("core/moment.html", {"at": datetime(2026, 3, 9, 17, 5, tzinfo=UTC)})
    assert ">2026年3月10日 01:05<" in text


def test_amounts_are_grouped_in_chinese():
    with translation.override("zh-hans"):
        assert intcomma(2_600_000) == "2,600,000"


def test_the_daily_mail_is_in_the_users_language(chinese, propose, mailoutbox, monkeypatch):
    monkeypatch.setattr(digest, "FROM_HOUR", 0)
    propose(task())

    digest.send_due()

    [message] = mailoutbox
    assert message.subject == "有 1 项操作待审核"
    assert "创建任务" in message.body
    assert "打开审核队列：" in message.body
