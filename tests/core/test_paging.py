import pytest

from core.models import Erasable
from core.paging import Stretch


@pytest.mark.parametrize("size", [1, 7, 60, 119, 120, 121])
def test_a_search_in_stretches_finds_each_match_once(db, rf, size):
    rows = Erasable.objects.bulk_create(Erasable(scope="wanted" if n % 9 else "other") for n in range(120))
    found, asked = [], {}
    while True:
        stretch = Stretch.requested(rf.get("/", asked), Erasable.objects.all(), size)
        page = stretch.page_of(Erasable.objects.filter(scope="wanted"))
        assert len(page.items) <= size
        found += page.items
        if page.before is None:
            break
        asked = {"before": page.before}
    assert found == [row for row in reversed(rows) if row.scope == "wanted"]
    assert page.searched is None
