"""The list of approved deal changes, and its export."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from core import spreadsheets
from core.access import SignedInRequest, role_required
from core.links import absolute
from core.models import Role, User
from core.paging import Stretch, page_of, requested_page
from crm_sync.models import Deal, Delivery
from crm_sync.models.outbox import TROUBLED
from crm_sync.writes import DealUpdate
from review.access import deal_changes_for
from review.corrections import revertible_change
from review.kinds.deal import FIELD_LABELS
from review.models import Decision
from review.oversight.fields import deal_value
from review.views.oversight.filters import DealChangeFilters
from review.views.oversight.live import render_live

EXPORTED_AT_ONCE = 500
SEARCHED_AT_ONCE = 5000
UNINDEXED = ("q", "seller", "automatic")


@dataclass(frozen=True)
class Row:
    change: Delivery
    approval: Decision
    writes: list[Delivery]
    """All of its action's."""

    @property
    def field(self) -> StrOrPromise:
        return FIELD_LABELS[self.change.field]

    @property
    def values(self) -> list[str | None]:
        """Before and after. None are left of an erased call."""
        write = self.change.write
        return [write.expected, write.value] if isinstance(write, DealUpdate) else []

    @property
    def shown_values(self) -> list[str]:
        return [deal_value(self.change.field, value) for value in self.values]

    @property
    def revert(self) -> Delivery | None:
        later = [each for each in self.writes if each.pk > self.change.pk and each.state != "cancelled"]
        return later[-1] if later else None

    @property
    def is_revertible(self) -> bool:
        return revertible_change(self.writes) is not None


@role_required(Role.SELLER)
def index(request: SignedInRequest) -> HttpResponse:
    filters = DealChangeFilters(request)
    filters.offer(deal_changes_for(request.user))
    found = _found(request.user, filters)
    if any(filters.cleaned_data.get(name) for name in UNINDEXED):
        page = Stretch.requested(request, deal_changes_for(request.user), SEARCHED_AT_ONCE).page_of(found)
    else:
        page = requested_page(request, found)
    rows = _rows(page.items)
    writes = [write for row in rows for write in row.writes]
    return render_live(
        request,
        "review/tasks/deal_changes.html",
        {"filters": filters, "page": page, "rows": rows},
        state=[(write.pk, write.state) for write in writes],
        is_busy=any(write.settled_at is None for write in writes),
    )


@role_required(Role.MANAGER)
def export(request: SignedInRequest) -> StreamingHttpResponse:
    filters = DealChangeFilters(request)
    filters.check()
    header = [
        gettext("Deal"),
        gettext("Field"),
        gettext("Value before"),
        gettext("New value"),
        gettext("Approved by"),
        gettext("Approved"),
        gettext("Write"),
        gettext("Revert"),
        gettext("Link"),
    ]
    return spreadsheets.download("deal-changes", header, _exported(_found(request.user, filters)))


def _found(user: User, filters: DealChangeFilters) -> QuerySet[Delivery]:
    changes = deal_changes_for(user).filter(filters.of_team("action_id"))
    if not filters.is_valid():
        return changes.none()
    wanted = filters.cleaned_data
    conditions = {
        "seller": Q(deal__owner__external_id=wanted["seller"]),
        "deal": Q(deal__external_id=wanted["deal"]),
        "automatic": Q(Exists(Decision.objects.filter(pk=OuterRef("decision_id"), actor=None))),
        "stuck": Q(action_id__in=Delivery.objects.filter(state__in=TROUBLED).values("action_id")),
    }
    changes = changes.filter(*(Deal.name_contains(word) for word in wanted["q"].split()))
    return changes.filter(*(condition for name, condition in conditions.items() if wanted[name]))


def _rows(changes: list[Delivery]) -> list[Row]:
    approvals = Decision.objects.select_related("actor", "action").in_bulk(
        [change.decision_id for change in changes]
    )
    writes = defaultdict(list)
    of_their_actions = Delivery.objects.filter(action_id__in=[change.action_id for change in changes])
    for write in of_their_actions.select_related("payload").order_by("pk"):
        writes[write.action_id].append(write)
    return [Row(change, approvals[change.decision_id], writes[change.action_id]) for change in changes]


def _exported(changes: QuerySet[Delivery]) -> Iterator[spreadsheets.Row]:
    page = page_of(changes, size=EXPORTED_AT_ONCE)
    while True:
        for row in _rows(page.items):
            yield [
                row.change.deal,
                row.field,
                *(row.values or ["", ""]),
                row.approval.decider,
                row.approval.created_at,
                row.change.get_state_display(),
                row.revert and row.revert.get_state_display(),
                absolute(reverse("action", args=[row.change.action_id])),
            ]
        if page.before is None:
            return
        page = page_of(changes, page.before, EXPORTED_AT_ONCE)
