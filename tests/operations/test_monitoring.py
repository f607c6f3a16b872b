from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from core import accounts
from core.models import Heartbeat
from extraction import intake
from extraction.call import Call
from operations import metrics, views
from tests.review.factories import call_json, process, task


@pytest.fixture
def scrape(client, admin, monkeypatch):
    monkeypatch.setattr(views, "exporter", metrics.Exporter())
    monkeypatch.setattr(metrics, "COMMIT_LAG", timedelta())
    headers = {"Authorization": f"Bearer {accounts.issue_token(admin, 'prometheus', 'metrics', actor=None)}"}
    assert client.get("/api/v1/actions", headers=headers).status_code == 403

    def read():
        families = text_string_to_metric_families(client.get("/metrics", headers=headers).text)
        return {
            (sample.name.removeprefix("countersign_"), *sample.labels.values()): sample.value
            for family in families
            for sample in family.samples
        }

    return read


def test_metrics_follow_the_work(scrape, propose, model, settings):
    assert scrape()["review_waiting",] == 0
    propose(task())
    model.script("not JSON")
    process(call_json())
    intake.submit(Call.model_validate(call_json()), actor=None)

    seen, name = scrape(), settings.MODEL.model
    assert (seen["review_waiting",], seen["calls_failed",], seen["jobs_waiting", "extraction"]) == (1, 1, 1)
    assert (seen["runs_total", name, "ok"], seen["runs_total", name, "invalid_json"]) == (1, 1)
    assert seen["model_latency_seconds_count", name] == 2
    assert seen["model_tokens_total", "input", name] > 0
    assert seen["writes", "unknown"] == 0
    assert scrape()["runs_total", name, "ok"] == 1


def test_readiness_reports_a_missing_worker_and_turns_nobody_away(client, db, settings):
    assert (client.get("/readyz").status_code, client.get("/readyz").json()["status"]) == (200, "degraded")
    Heartbeat.objects.bulk_create(Heartbeat(queue, timezone.now()) for queue in settings.JOB_THREADS)
    assert client.get("/readyz").json()["status"] == "ok"
