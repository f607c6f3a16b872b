"""The audit log: who did what, and when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import spreadsheets
from core.access import SignedInRequest, role_required
from core.i18n import say
from core.models import AuditEvent, Role, User
from core.paging import requested_page
from crm_sync.models import Delivery
from review.views.oversight.filters import DayField, Filters

SYSTEM, OTHER = "system", "other"

# An event's kind starts with its area: action.approve, write.failed.
AREAS = {
    "action": _("Decisions"),
    "write": _("Writes"),
    "call": _("Calls"),
    "policy": _("Policy"),
    "crm": _("CRM"),
    "jobs": _("Pauses and replays"),
    "user": _("Users"),
    "token": _("API tokens"),
}


def _actors() -> list[tuple[object, str]]:
    people = [(user.pk, str(user)) for user in User.objects.order_by("username")]
    return [("", gettext("Anyone")), (SYSTEM, gettext("The system")), *people]


class AuditFilters(Filters):
    actor = forms.ChoiceField(label=_("Who"), required=False, choices=_actors)
    area = forms.ChoiceField(
        label=_("What"),
        required=False,
        choices=[("", _("Anything")), *AREAS.items(), (OTHER, _("Everything else"))],
    )
    since = DayField(_("From"))
    until = DayField(_("Until"))
    about = forms.CharField(label=_("About"), required=False, max_length=64, widget=forms.HiddenInput)

    def events(self) -> QuerySet[AuditEvent]:
        events = AuditEvent.objects.select_related("actor")
        if not self.is_valid():
            return events.none()
        wanted = self.cleaned_data
        if actor := wanted["actor"]:
            events = events.filter(actor=None if actor == SYSTEM else actor)
        if wanted["area"]:
            events = events.filter(kind__in=[kind for kind in _kinds() if _area_of(kind) == wanted["area"]])
        if wanted["since"]:
            events = events.filter(created_at__gte=_start_of(wanted["since"]))
        if wanted["until"]:
            events = events.filter(created_at__lt=_start_of(wanted["until"] + timedelta(days=1)))
        if about := wanted["about"]:
            events = events.filter(Q(subject=about) | Q(scope=about))
        return events


@dataclass(frozen=True)
class Link:
    label: str
    url: str


@role_required(Role.MANAGER)
def index(request: SignedInRequest) -> HttpResponse:
    filters = AuditFilters(request.GET)
    page = requested_page(request, filters.events())
    writes = [pk for event in page.items if (pk := _id_in(event.subject, "delivery"))]
    actions = dict(Delivery.objects.filter(pk__in=writes).values_list("pk", "action_id"))
    rows = [(event, list(_links(event, actions))) for event in page.items]
    return render(request, "review/audit/audit.html", {"filters": filters, "page": page, "rows": rows})


@role_required(Role.MANAGER)
def export(request: SignedInRequest) -> StreamingHttpResponse:
    filters = AuditFilters(request.GET)
    filters.check()
    header = [
        gettext("When"),
        gettext("Who"),
        gettext("What"),
        gettext("Kind"),
        gettext("About"),
        gettext("Source"),
    ]
    rows = (
        [each.created_at, _who(each), say(each.summary), each.kind, each.subject, each.scope]
        for each in filters.events().order_by("-pk").iterator()
    )
    return spreadsheets.download("audit-log", header, rows)


def _who(event: AuditEvent) -> str:
    """User names, unlike full names, are unique."""
    return event.actor.username if event.actor else gettext("The system")


def _links(event: AuditEvent, action_of_write: dict[int, int]) -> Iterator[Link]:
    write = _id_in(event.subject, "delivery")
    if action := _id_in(event.subject, "candidateaction") or action_of_write.get(write):
        yield Link(gettext("Action %(id)s") % {"id": action}, reverse("action", args=[action]))
    if call := _id_in(event.scope, "call"):
        yield Link(gettext("Call %(id)s") % {"id": call}, reverse("call", args=[call]))
    if conversation := _id_in(event.scope, "conversation"):
        yield Link(gettext("Conversation"), reverse("conversation", args=[conversation]))
    if event.subject.startswith("policy:"):
        yield Link(gettext("Versions"), reverse("policy-versions", args=[event.subject.partition(":")[2]]))


def _id_in(reference: str, model: str) -> int:
    """0 where the reference is to something else."""
    name, _, pk = reference.partition(":")
    return int(pk) if name == model else 0


def _kinds() -> Iterator[str]:
    """Those on record, by one step along their index each. DISTINCT or a prefix would read every event."""
    kinds, kind = AuditEvent.objects.order_by("kind").values_list("kind", flat=True), ""
    while kind := kinds.filter(kind__gt=kind).first() or "":
        yield kind


def _area_of(kind: str) -> str:
    area = kind.partition(".")[0]
    return area if area in AREAS else OTHER


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone())
