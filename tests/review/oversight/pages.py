"""Reading what the pages send."""

import csv
import io

from django.db import connection
from django.test.utils import CaptureQueriesContext

from review.models import CandidateAction

MARKUP = '"><img src=x onerror=alert(1)>{{ 7 }}'


def item(record):
    """A task's or an action's `item` parameter, at the version that a page would show now."""
    action = CandidateAction.objects.get(pk=getattr(record, "action_id", record.pk))
    return f"{action.pk}:{action.version}"


def sheet(response):
    text = b"".join(response.streaming_content).decode()
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def queries_of(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
