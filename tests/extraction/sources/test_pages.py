from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.models import IntakeOptions, KnownSpeaker, Recording, Source, Transcript
from tests.extraction.sources.polls import TALK, connect, later, poll
from tests.stand_ins.crm.loopback import Reply

FOLDER = {"host": "Maya.Chen@vendor.example", "time_zone": "Asia/Shanghai"}


@pytest.fixture
def ada(admin, client_of):
    return client_of(admin)


def test_only_an_admin_gets_in(db, manager, client_of):
    browser = client_of(manager)
    pages = ["sources", "sources/1", "speakers", "skipping"]
    buttons = ["sources/1/poll", "sources/1/retry", "sources/1/remove", "sources/recordings/1/dismiss"]
    statuses = {browser.get(f"/settings/{path}/").status_code for path in pages}
    statuses |= {
        browser.post(f"/settings/{path}/").status_code for path in [*pages, *buttons, "speakers/1/forget"]
    }
    assert statuses == {403}


def test_the_page_and_doctor_show_the_last_poll_and_its_error_but_no_secret(zoom, ada):
    assert "Not polled yet" in ada.get("/settings/sources/").text
    zoom.fail_once(Reply(503), "/accounts/")
    poll()
    with pytest.raises(CommandError):
        call_command("doctor", stdout=(doctor := StringIO()))
    pages = [
        ada.get(path).text for path in ("/settings/sources/", f"/settings/sources/{Source.objects.get().pk}/")
    ]
    for said in [*pages, doctor.getvalue()]:
        assert "Zoom failed with HTTP 503." in said
        assert "last poll" in said.lower()
        assert zoom.client_secret not in said


@pytest.mark.parametrize("path", ["/settings/sources/", "/settings/sources/{}/", "/settings/speakers/"])
def test_queries_do_not_grow_with_rows(zoom, ada, path):
    counts = []
    for _ in range(2):
        zoom.record(TALK)
        poll()
        KnownSpeaker.objects.create(transcript=Transcript.objects.last(), label="王总", customer="company:1")
        with CaptureQueriesContext(connection) as queries:
            assert ada.get(path.format(Source.objects.get().pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 14


def test_an_admin_watches_a_folder_and_dismisses_a_bad_file(settings, tmp_path, ada):
    connect(settings, watch_dir=tmp_path)
    assert ada.post("/settings/sources/", FOLDER | {"folder": "../up"}).status_code == 422
    ada.post("/settings/sources/", FOLDER)
    (tmp_path / "maya.chen" / "清单 <b>.txt").write_text("shopping list")
    poll()
    page = f"/settings/sources/{Source.objects.get(host='maya.chen@vendor.example').pk}/"
    assert "清单 &lt;b&gt;.txt" in ada.get(f"{page}?troubled=1").text

    ada.post(f"{page}retry/")
    later()
    ada.post(f"/settings/sources/recordings/{Recording.objects.get(state='failed').pk}/dismiss/")
    poll()
    assert "Working" in ada.get(page).text
    ada.post(f"{page}remove/")
    assert not Source.objects.exists()


def test_lists_are_taken_as_people_paste_them(ada):
    ada.post(
        "/settings/speakers/", {"domains": "@Vendor.example，https://www.vendor.cn/\r\n\r\nme@vendor.example"}
    )
    typed = {
        "excluded_hosts": "Hana Ito <Hana@vendor.example>; bo@vendor.example",
        "excluded_titles": "“1：1”\n",
    }
    ada.post("/settings/skipping/", typed)
    options = IntakeOptions.load()
    assert options.domains == ["vendor.example", "vendor.cn"]
    assert options.excluded_hosts == ["hana@vendor.example", "bo@vendor.example"]
    assert (options.excluded_titles, options.skip_internal) == (["1:1"], False)


@pytest.mark.parametrize(
    ("page", "typed", "said"),
    [
        ("speakers", {"domains": "vendor"}, "“vendor” is not a mail domain"),
        ("speakers", {"domains": "qq.com"}, "Anyone can have an address"),
        ("skipping", {"excluded_hosts": "Hana Ito"}, "“Hana Ito” is not an e-mail address"),
        ("skipping", {"excluded_titles": "*"}, "cannot be looked for"),
    ],
)
def test_a_bad_entry_is_named_and_nothing_is_saved(ada, page, typed, said):
    response = ada.post(f"/settings/{page}/", typed)
    assert (response.status_code, said in response.text, IntakeOptions.objects.count()) == (422, True, 0)


def test_an_admin_finds_and_forgets_a_speaker(ada):
    call = Transcript.objects.create(key="one")
    known = KnownSpeaker.objects.create(
        transcript=call, spelling="王 总", name="王建国", host="a@vendor.example"
    )
    assert "王建国" in ada.get("/settings/speakers/?q=王總").text
    assert "王建国" not in ada.get("/settings/speakers/?q=tom").text
    ada.post(f"/settings/speakers/{known.pk}/forget/")
    assert not KnownSpeaker.objects.exists()
