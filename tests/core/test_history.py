import pytest
from django.db import IntegrityError, transaction

from core import audit
from core.models import AuditEvent, Erasable
from core.values import phrase

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("change", [lambda rows: rows.update(kind="other"), lambda rows: rows.delete()])
def test_the_database_refuses_to_change_history(admin, change):
    audit.record("sample", phrase("Happened"), actor=admin, subject=admin)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        change(AuditEvent.objects.all())
    assert AuditEvent.objects.get().kind == "sample"


def test_text_can_be_erased_but_not_rewritten():
    Erasable.objects.keep("call:1", "one")
    Erasable.objects.keep("call:2", "two")
    with pytest.raises(IntegrityError), transaction.atomic():
        Erasable.objects.update(data="forged")
    Erasable.objects.erase("call:1")
    assert list(Erasable.objects.order_by("pk").values_list("data", flat=True)) == [None, "two"]


def test_text_that_a_database_would_refuse_is_still_kept():
    Erasable.objects.keep("call:1", {"words": ["a\x00b\ud800"]})
    assert Erasable.objects.get().data == {"words": ["a\ufffdb\ufffd"]}
