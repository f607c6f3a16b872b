"""Every list, search and chart page, one request at a time.

Each search and filter is also tried with a value that nothing matches, which is its slowest case.
"""

import re
import sys
import time
from argparse import Namespace
from datetime import timedelta
from typing import Any

import httpx2
from django.utils import timezone

from benchmarks.load.site import Site
from benchmarks.queue import percentiles
from core.models import Role, User
from crm_sync.models import Task
from extraction.models import CallSeller
from review.models import CandidateAction

TARGET_MS = 200
TEAM = "West"

ADMIN = """
    /queue/ /queue/rows/ /queue/filters/ /queue/?backlog=on /queue/?waits_for=seller /queue/?q=send
    /queue/?q=nowhere /queue/?q=没有 /queue/?type=send_follow_up /queue/?seller=Nobody /queue/?finding=none
    /queue/?finding=instruction /queue/?age=new /queue/?age=30 /queue/?call={call} /queue/?deal=deal:{deal}
    /calls/ /calls/?before={call} /calls/?q=pilot /calls/?q=nowhere /calls/?show=failed /calls/?show=undated
    /calls/?until=2001-01-01 /calls/?team={team} /calls/failed/ /calls/{call}/ /actions/{action}/
    /calls/records/?kinds=deal,contact,company&find=pilot
    /calls/records/?kinds=deal,contact,company&find=nowhere
    /tasks/ /tasks/?before={task} /tasks/?order=due /tasks/?q=send /tasks/?q=nowhere
    /tasks/?q=nowhere&order=due
    /tasks/?overdue=on /tasks/?stuck=on /tasks/?automatic=on /tasks/?state=cancelled /tasks/?seller={owner}
    /tasks/?deal={deal_id} /tasks/?due_from={day}&due_to={day} /tasks/?team={team}
    /tasks/deal-changes/ /tasks/deal-changes/?q=nowhere /tasks/deal-changes/?automatic=on
    /tasks/deal-changes/?stuck=on /tasks/deal-changes/?seller={owner}
    /crm/ /crm/?q=nowhere /crm/?state=closed /crm/deals/{deal}/ /crm/tasks/ /crm/tasks/?q=nowhere
    /crm/tasks/?state=closed /crm/contacts/ /crm/companies/ /crm/tickets/ /crm/owners/
    /quality/ /quality/?days=364 /quality/samples/ /quality/samples/?outcome=edited /quality/evaluations/
    /quality/replays/ /policy/ /policy/thresholds/create_task/ /support/ /support/articles/
    /settings/audit/ /settings/audit/?area=policy /settings/audit/?area=other /settings/audit/?actor=system
    /settings/audit/?since={day}&until={day} /settings/audit/?about=call:{call} /settings/writes/
    /settings/crm/ /settings/users/ /settings/sellers/ /settings/sources/ /settings/speakers/ /settings/model/
"""
SELLER = "/queue/ /calls/ /tasks/ /tasks/deal-changes/ /calls/records/?kinds=deal,contact,company&find=pilot"
API = "/actions /actions?state=pending /tasks"


def run(site: Site, options: Namespace) -> dict[str, Any]:
    seller = site.user("seller", Role.SELLER)
    address = CallSeller.objects.earliest("pk").address
    User.objects.filter(pk=seller.pk).update(email=address, team=TEAM)
    site.start()
    visitors = {
        "admin": (site.browser(site.admin), ADMIN.format(**_examples())),
        "seller": (site.browser(seller), SELLER),
        "api": (site.api(), API),
    }
    slowest: dict[str, float] = {}
    for who, (client, paths) in visitors.items():
        for path in paths.split():
            if re.search(options.only, name := f"{who} {path}"):
                figures = percentiles([_time(client, path) for _ in range(options.times + 1)][1:])
                slowest[name] = figures["p95_ms"]
                print(f"{figures['p50_ms']:8.1f} {figures['p95_ms']:8.1f}  {name}", flush=True)
    if not slowest:
        sys.exit("--only matches no page. Each is named like “admin /tasks/”.")
    return {
        "actions": CandidateAction.objects.count(),
        "pages": len(slowest),
        "median_p95_ms": sorted(slowest.values())[len(slowest) // 2],
        "worst_p95_ms": max(slowest.values()),
        "over_target": {name: p95 for name, p95 in slowest.items() if p95 > TARGET_MS},
    }


def _examples() -> dict[str, object]:
    """Records from the middle of the year."""
    tasks = Task.objects.exclude(deal=None).exclude(assignee=None)
    task = tasks.filter(pk__gte=tasks.latest("pk").pk // 2).earliest("pk")
    assert task.deal
    assert task.assignee
    return {
        "task": task.pk,
        "action": task.action_id,
        "call": CandidateAction.objects.get(pk=task.action_id).transcript_id,
        "deal": task.deal.pk,
        "deal_id": task.deal.external_id,
        "owner": task.assignee.external_id,
        "day": timezone.localdate() - timedelta(days=180),
        "team": TEAM,
    }


def _time(client: httpx2.Client, path: str) -> float:
    began = time.perf_counter()
    client.get(path).raise_for_status()
    return (time.perf_counter() - began) * 1000
