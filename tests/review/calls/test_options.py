"""The admin's model and privacy pages."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from core import jobs
from core.models import AuditEvent
from extraction.models import ExtractionOptions, Transcript
from tests.review.factories import MAYA, call_json, process
from tests.stand_ins.model import KEY, Fail


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def test_offline_the_page_says_how_to_connect_a_model(client):
    page = client.get(reverse("model-settings")).text
    assert "offline extractor is in use" in page
    assert "COUNTERSIGN_MODEL=openai:NAME" in page


def test_guidance_makes_a_new_version(client, model):
    before = ExtractionOptions.load().pipeline().version
    page = client.post(reverse("model-settings"), {"guidance": "We sell forklifts."}, follow=True)
    assert page.context["pipeline"].version != before
    assert "We sell forklifts." in page.context["prompt"]
    assert KEY not in page.text


def test_guidance_that_leaves_no_room_for_a_call_is_refused(client, model, settings):
    settings.MODEL = model.settings("compatible")
    page = client.post(reverse("model-settings"), {"guidance": "叉车" * 2000})
    assert (page.status_code, "leaves no room" in page.text) == (422, True)
    assert ExtractionOptions.load().guidance == ""


def test_the_connection_can_be_tested(client, model):
    model.script({"ready": True}, Fail(429, "insufficient_quota"))
    assert "The model answered." in client.post(reverse("probe-model"), follow=True).text
    assert "insufficient_quota" in client.post(reverse("probe-model"), follow=True).text


def test_an_admins_terms_leave_new_calls_and_stay_out_of_the_audit_log(client):
    client.post(reverse("privacy-settings"), {"redact_terms": "Project Osprey\r\n\r\n"})
    call = process(call_json((MAYA, "How is Project Osprey going?")))
    assert "Osprey" not in call.turns()[0].text
    assert "Osprey" not in str(list(AuditEvent.objects.values()))


def test_a_retention_period_that_would_erase_calls_asks_first(client, monkeypatch):
    process(call_json())
    later = timezone.now() + timedelta(days=8)
    monkeypatch.setattr(timezone, "now", lambda: later)
    url = reverse("privacy-settings")
    assert "1 call is older than that" in client.post(url, {"retention_days": 7}).text
    assert client.post(url, {"retention_days": 6, "confirmed_days": 7}).status_code == 422
    assert ExtractionOptions.load().retention_days is None

    client.post(url, {"retention_days": 7, "confirmed_days": 7})
    jobs.enqueue("erase_expired_calls")
    jobs.run_due()
    assert Transcript.objects.get().erased_at
