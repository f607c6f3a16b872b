"""Updating a deal, never over a person."""

from decimal import Decimal

from django.utils import timezone

from core.values import Phrase, phrase
from crm_sync import connectors, mirror
from crm_sync.connectors.base import Connector
from crm_sync.connectors.records import Receipt, RemoteDeal
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.errors import Missing
from crm_sync.http import reading_back
from crm_sync.models import Deal, Delivery, Stage
from crm_sync.models.outbox import IN_FLIGHT
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import DealUpdate

EMPTY = "—"


def read_deal(crm: Connector, id: str) -> tuple[RemoteDeal, Deal]:
    """The deal as the CRM has it now, and the directory's row, brought up to date with it."""
    read_at, rows = timezone.now(), Deal.objects.filter(crm=crm.options.crm, external_id=id)
    try:
        remote = crm.read_deal(id)
    except Missing:
        rows.update(archived=True)
        raise
    if not connectors.is_builtin():
        stages = Stage.objects.current().filter(pipeline__external_id=remote.pipeline_id)
        if remote.stage_id and not stages.filter(external_id=remote.stage_id).exists():
            mirror.store_pipelines(list(crm.pipelines()))
        mirror.store_deals([remote], read_at)
    return remote, rows.select_related("stage").get()


def closed_since_decision(deal: Deal, delivery: Delivery) -> Outcome | None:
    """A conflict, unless it was this same call that closed the deal."""
    if not deal.is_closed or delivery.deal_was_closed:
        return None
    moves = deal.updates.filter(field="stage", state__in=[State.DONE, *IN_FLIGHT]).select_related("payload")
    last = moves.exclude(pk=delivery.pk).order_by("pk").last()
    if last and last.scope == delivery.scope and _set_to(last, deal.value_of("stage")):
        return None
    reason = phrase("The deal was closed (%(stage)s) after this was approved.", stage=deal.stage)
    return Outcome(State.CONFLICT, reason)


def changed_by_someone(found: object, expected: object, wanted: object) -> Phrase:
    return phrase(
        "The CRM now has “%(found)s”. This was to change “%(expected)s” to “%(wanted)s”.",
        found=found or EMPTY,
        expected=expected or EMPTY,
        wanted=wanted or EMPTY,
    )


def ignored(found: object, wanted: object) -> Phrase:
    return phrase(
        "The CRM accepted “%(wanted)s” but kept “%(found)s”. It may set this field by itself.",
        found=found or EMPTY,
        wanted=wanted or EMPTY,
    )


class UpdateDeal(Operation[DealUpdate]):
    remote: RemoteDeal
    deal: Deal

    def look_up(self) -> Outcome | None:
        self._read()
        return self._written() if self._holds(self.write.value) else None

    def check(self) -> Outcome | None:
        self._read()
        if self._holds(self.write.value):
            return self._done(phrase("The CRM already had this value."))
        if not self._holds(self.write.expected):
            return self._conflict()
        self.side_values = self.remote.side_values if self.write.field == "stage" else {}
        return closed_since_decision(self.deal, self.delivery) or self._newer_call() or self._lost_stage()

    def send(self) -> Outcome:
        write = self.write
        value = self._stage_id() if write.field == "stage" else write.value
        self.crm.update_deal(self.remote, write.field, value, self._side_values_to_restore())
        with reading_back():
            self._read()
            if self._holds(write.value):
                return self._written()
        if self._holds(write.expected):
            return Outcome(State.FAILED, ignored(write.expected, write.value))
        return self._conflict()

    def _written(self) -> Outcome:
        """Done, unless a person's edit slipped in just before ours: that is put back."""
        field = self.write.field
        earlier = self.crm.previous_deal(self.remote, field) if self.delivery.attempted_at else None
        ours = (self.write.expected, self.write.value)
        if earlier is None or any(self._same(self._text_of(earlier), value) for value in ours):
            return self._done()
        self.crm.update_deal(self.remote, field, earlier.value_of(field), {})
        self._read()
        return self._conflict()

    def _text_of(self, remote: RemoteDeal) -> str | None:
        if self.write.field != "stage":
            return remote.value_of(self.write.field)
        stages = (stage.name for stage in self.deal.stages() if stage.external_id == remote.stage_id)
        return next(stages, remote.stage_id)

    def _read(self) -> None:
        self.remote, self.deal = read_deal(self.crm, self.write.deal_id)

    def _holds(self, value: str | None) -> bool:
        return self._same(self._text_of(self.remote), value)

    def _same(self, one: str | None, other: str | None) -> bool:
        if self.write.field == "amount" and one and other:
            return Decimal(one).quantize(mirror.CENT) == Decimal(other).quantize(mirror.CENT)
        return (one or "").split() == (other or "").split()

    def _stage_id(self) -> str | None:
        return next((each.external_id for each in self.deal.stages() if each.name == self.write.value), None)

    def _lost_stage(self) -> Outcome | None:
        if self.write.field != "stage" or self._stage_id():
            return None
        reason = phrase("The deal's pipeline has no stage “%(stage)s”.", stage=self.write.value or EMPTY)
        return Outcome(State.FAILED, reason)

    def _last_write(self) -> Delivery | None:
        done = self.delivery.to_same_record().filter(state=State.DONE, field=self.write.field)
        return done.select_related("payload").order_by("settled_at").last()

    def _newer_call(self) -> Outcome | None:
        last = self._last_write()
        if not (last and last.said_at and self.write.said_at and last.said_at > self.write.said_at):
            return None
        if isinstance(last.write, DealUpdate) and not self._holds(last.write.value):
            return None  # A person has set it since, and the decision was made in sight of that.
        reason = phrase(
            "A later call set “%(found)s”, so this one's “%(wanted)s” was not written.",
            found=self.deal.value_of(self.write.field) or EMPTY,
            wanted=self.write.value or EMPTY,
        )
        return Outcome(State.CONFLICT, reason)

    def _side_values_to_restore(self) -> dict[str, object]:
        """What the write that this one reverts had displaced."""
        last = self._last_write()
        if last is None or last.action_id != self.delivery.action_id:
            return {}
        reverts = isinstance(last.write, DealUpdate) and last.write.expected == self.write.value
        return dict(last.side_values) if reverts else {}

    def _done(self, note: Phrase | None = None) -> Outcome:
        return Outcome(State.DONE, note, Receipt(id=self.write.deal_id))

    def _conflict(self) -> Outcome:
        found = self.deal.value_of(self.write.field)
        return Outcome(State.CONFLICT, changed_by_someone(found, self.write.expected, self.write.value))


def _set_to(delivery: Delivery, value: str | None) -> bool:
    return isinstance(delivery.write, DealUpdate) and delivery.write.value == value
