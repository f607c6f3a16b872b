from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from core import jobs
from core.errors import Conflict, Forbidden
from crm_sync.models import Delivery
from extraction.models import ExtractionOptions, Transcript
from review import decisions
from review.calls import erasure
from tests.review.factories import MAYA, call_json, deal_update, process, task

MARKER = "zanzibar"
WORDS = [f"I'll send the {MARKER} {thing} tomorrow." for thing in ("report", "invoice", "slides", "contract")]


def tables_holding(text):
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if text in str(cursor.fetchall()).lower():
                yield table


def test_erasure_leaves_no_word_and_every_decision(propose, admin, settings):
    call = call_json(*[(MAYA, words) for words in WORDS], title=f"The {MARKER} call")
    proposals = [task(words, words[5:-10]) for words in WORDS] + [
        deal_update(WORDS[0], "next_step", WORDS[0])
    ]
    written, unsent, rejected, pending, next_step = propose(*proposals, call=call)
    decisions.approve(written, actor=admin, version=written.version)
    decisions.approve(next_step, actor=admin, version=next_step.version, edits={"value": f"Send {MARKER}"})
    jobs.run_due()
    settings.UNDO_SECONDS = 60
    decisions.approve(unsent, actor=admin, version=unsent.version)
    decisions.reject(rejected, actor=admin, version=rejected.version, reason="other", note=MARKER)
    assert list(tables_holding(MARKER))

    erasure.erase(written.transcript, actor=admin)

    assert list(tables_holding(MARKER)) == []
    assert Delivery.objects.get(action_id=unsent.pk).state == "cancelled"
    pending.refresh_from_db()
    assert (pending.state, rejected.decisions.get().actor) == ("superseded", admin)


@pytest.mark.parametrize("again", [{}, {"id": None}, {"id": "other"}, {"turns": [{"text": "Other words."}]}])
def test_an_erased_call_does_not_come_back_by_accident(admin, again):
    call = call_json()
    erasure.erase(process(call), actor=admin)
    with pytest.raises(Conflict, match="erased"):
        process(call | again)


def test_an_admin_can_allow_it_back(admin):
    call = call_json()
    erasure.erase(transcript := process(call), actor=admin)
    erasure.allow_return(transcript, actor=admin)
    assert process(call).actions.filter(state="pending").count() == 1


def test_a_call_erased_while_the_model_answers_keeps_no_answer(model, admin, transactional_db):
    def erase_then_answer(request):
        erasure.erase(Transcript.objects.get(), actor=admin)
        connection.close()
        return {"actions": [task(WORDS[0])]}

    model.script(erase_then_answer)
    assert process(call_json((MAYA, WORDS[0]))).status == "skipped"
    assert list(tables_holding(MARKER)) == []


def test_only_an_admin_erases(manager):
    with pytest.raises(Forbidden):
        erasure.erase(process(call_json()), actor=manager)


@pytest.mark.parametrize(("days_later", "erased"), [(29, False), (31, True)])
def test_retention(db, monkeypatch, days_later, erased):
    ExtractionOptions(pk=1, retention_days=30).save()
    process(call_json())
    later = timezone.now() + timedelta(days=days_later)
    monkeypatch.setattr(timezone, "now", lambda: later)
    jobs.enqueue("erase_expired_calls")
    jobs.run_due()
    assert bool(Transcript.objects.get().erased_at) == erased
