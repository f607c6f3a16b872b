"""Compares what the CRM holds, read without the connector, with what the plan expects."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from benchmarks.drill.faults import ORIGIN, Saboteur
from benchmarks.drill.plan import Record
from crm_sync.models import Delivery

MOST_LEFT = 0.01


@dataclass
class Tally:
    approved: int = 0
    written: int = 0
    lost: int = 0
    """Not in the CRM, though recorded as written; or never finished, and shown to nobody."""
    duplicated: int = 0
    """Second copies that the CRM ever accepted, even if they were removed later."""
    human_edits: int = 0
    human_edits_overwritten: int = 0
    stopped_by_a_human_edit: int = 0
    left_for_a_person: int = 0
    reasons_left: dict[str, int] = field(default_factory=dict)
    in_doubt_at_some_point: int = 0
    faults: dict[str, int] = field(default_factory=dict)
    seconds: int = 0

    @property
    def passed(self) -> bool:
        harm = self.lost + self.duplicated + self.human_edits_overwritten
        return harm == 0 and self.left_for_a_person <= MOST_LEFT * self.approved


def tally_of(records: list[Record], desk: Any, saboteur: Saboteur) -> Tally:
    tally, reasons = Tally(faults=dict(saboteur.dealt.most_common())), Counter[str]()
    stored, titles = Delivery.objects.in_bulk(), defaultdict(list)
    for seen in [*desk.tasks(), *desk.tickets()]:
        titles[ORIGIN.findall(seen.notes)[0]].append(seen.title)
    for record in records:
        deliveries = [stored[each.pk] for each in record.deliveries]
        held = [desk.deal(record.name)["amount"]] if record.kind == "deal" else titles[record.name]
        stuck = [each for each in deliveries if each.needs_person]
        tally.approved += len(deliveries)
        tally.written += sum(each.state == Delivery.State.DONE for each in deliveries)
        tally.in_doubt_at_some_point += sum(each.doubted_at is not None for each in deliveries)
        tally.duplicated += max(saboteur.copies[record.name], len(held), 1) - 1
        if record.theirs:
            tally.human_edits += 1
            tally.human_edits_overwritten += record.theirs not in held
            if stuck and stuck[-1].state == Delivery.State.CONFLICT:
                tally.stopped_by_a_human_edit += 1
                stuck.pop()
        reasons.update(f"{each.kind}: {each.error and each.error['template']}" for each in stuck)
        if stuck:
            tally.left_for_a_person += len(stuck) + sum(each.settled_at is None for each in deliveries)
        elif any(each.settled_at is None for each in deliveries) or not (
            record.theirs or _holds(record, held)
        ):
            tally.lost += 1
    tally.reasons_left = dict(reasons)
    return tally


def _holds(record: Record, held: list[str]) -> bool:
    return record.expected in held if record.expected else not held
