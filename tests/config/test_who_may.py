"""Every route, with every method, as everyone. A new route fails here until the table says who may use it."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from tests.core.factories import UserFactory

RANKS = ["anyone", "seller", "reviewer", "manager", "admin"]
API_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
PAGE_METHODS = ["GET", "POST"]

# The least role that each route admits, where * is a parameter. "POST path" sets one method apart.
# That a seller gets only their own rows from these is tested in tests/review/sellers.
WHO_MAY = {
    "anyone": """
        /  /healthz  /readyz  /language/  /sign-out/
        /sign-in/  /sign-in/forgot/  /sign-in/new-password/*/*/  /sign-in/*/  /sign-in/*/callback/
        /api/v1/  /api/v1/docs  /api/v1/openapi.json  /api/v1/*
    """,
    "seller": """
        /settings/  /settings/profile/  /settings/profile/password/

        /queue/  /queue/rows/  /queue/filters/  /queue/approve/  /queue/reject/  /queue/merge/  /queue/undo/
        /queue/*/  /queue/*/skip/  /queue/*/evidence/  /queue/*/preview/  /queue/*/approve/  /queue/*/reject/
        /queue/*/merge/  /queue/*/add/  /queue/*/rescue/  /queue/*/link/

        /calls/  /calls/add/  /calls/progress/  /calls/records/  /calls/*/  /calls/*/details/  /calls/*/link/
        /calls/*/check/  /calls/*/check/link/  /calls/*/check/merge/
        /actions/*/  /actions/*/quote/  /actions/*/reopen/  /actions/*/check/  /actions/*/check/preview/
        /actions/*/check/approve/  /actions/*/check/reject/  /actions/*/check/undo/  /actions/*/check/split/
        /tasks/  /tasks/deal-changes/

        /api/v1/calls  /api/v1/calls/*  /api/v1/verify  /api/v1/tasks  /api/v1/tasks/*
        /api/v1/actions  /api/v1/actions/*  /api/v1/actions/*/approve  /api/v1/actions/*/reject
        /api/v1/actions/*/undo  /api/v1/actions/*/merge  /api/v1/actions/*/split
    """,
    "reviewer": """
        /calls/*/read-again/  /calls/failed/  /calls/failed/replay/  /calls/failed/*/replay/
        /policy/  /policy/types/*/versions/  /api/v1/policy/*

        /crm/  /crm/deals/add/  /crm/deals/*/  /crm/deals/*/edit/  /crm/deals/*/contacts/*/remove/
        /crm/tasks/  /crm/tasks/add/  /crm/tasks/*/  /crm/tickets/  /crm/tickets/add/  /crm/tickets/*/
        /crm/contacts/  /crm/contacts/add/  /crm/contacts/*/
        /crm/companies/  /crm/companies/add/  /crm/companies/*/
        /crm/owners/  /crm/owners/add/  /crm/owners/*/  /crm/stages/  /crm/stages/add/  /crm/stages/*/

        /support/  /support/chat/  /support/*/  /support/*/trace/  /support/*/write/  /support/*/take-over/
        /support/*/*/confirm/  /support/*/*/decline/  /support/articles/  /support/articles/*/
        /api/v1/conversations  /api/v1/conversations/*  /api/v1/conversations/*/messages
        /api/v1/conversations/*/actions/*/confirm  /api/v1/conversations/*/actions/*/decline
        /api/v1/conversations/*/take-over  /api/v1/conversations/*/replies  /api/v1/articles/*
    """,
    "manager": """
        /tasks/export/  /tasks/edit/  /tasks/reassign/  /tasks/reschedule/  /tasks/cancel/
        /tasks/deal-changes/export/  /tasks/deal-changes/revert/  /settings/audit/  /settings/audit/export/
        /api/v1/tasks/*/edit  /api/v1/tasks/*/cancel  /api/v1/actions/*/revert

        /quality/  /quality/samples/  /quality/samples/export/  /quality/samples/*/  /policy/thresholds/*/
        /quality/evaluations/  /quality/evaluations/*/  /quality/evaluations/*/progress/
        /quality/evaluations/calls/*/
        /quality/replays/  /quality/replays/*/  /quality/replays/changes/*/

        /support/add-article/  /support/import/  /support/articles/*/edit/  /support/articles/*/delete/
    """,
    "admin": """
        /policy/options/  /policy/switches/*/  /policy/types/*/  PUT /api/v1/policy/*
        /calls/*/revisions/*/original/  /calls/*/erase/  /calls/*/allow-back/  /calls/failed/jobs/*/replay/
        /actions/*/writes/*/  /holds/*/release/  /metrics
        /quality/samples/*/erase/  /quality/evaluations/*/steer/

        /settings/users/  /settings/users/add/  /settings/users/*/  /settings/users/*/active/
        /settings/users/*/password/  /settings/tokens/  /settings/tokens/*/revoke/
        /settings/sellers/  /settings/sellers/*/  /settings/sellers/*/test/  /settings/sellers/*/remove/
        /settings/model/  /settings/model/probe/  /settings/privacy/  /settings/support/
        /settings/crm/  /settings/crm/test/  /settings/crm/sync/  /settings/crm/sellers/
        /settings/crm/time-zones/  /settings/crm/reminder/  /settings/webhooks/  /settings/webhooks/*/
        /settings/writes/  /settings/writes/switch/  /settings/writes/retry/  /settings/writes/*/
        /settings/sources/  /settings/sources/*/  /settings/sources/*/poll/  /settings/sources/*/retry/
        /settings/sources/*/remove/  /settings/sources/recordings/*/dismiss/
        /settings/speakers/  /settings/speakers/*/forget/  /settings/skipping/

        /support/*/erase/  DELETE /api/v1/conversations/*
    """,
}
LEAST = {
    (method, route): role
    for role, routes in WHO_MAY.items()
    for method, route in re.findall(r"(?:([A-Z]+) )?(/\S*)", routes)
}


def routes(patterns=None, prefix="/"):
    found = set()
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"\(\?P<.*?\)|<.*?>", "*", str(each.pattern).strip("^$"))
        found |= routes(each.url_patterns, route) if hasattr(each, "url_patterns") else {route}
    return found


def is_turned_away(response):
    return response.status_code in {401, 403} or response.headers.get("HX-Redirect") == "/sign-in/"


def test_the_table_lists_every_route_and_no_other():
    assert {route for method, route in LEAST if not method} == routes()


@pytest.mark.parametrize("rank", RANKS)
def test_each_route_admits_just_whom_the_table_says(db, client_of, api_of, rank):
    user = None if rank == "anyone" else UserFactory(role=rank)
    browser, script = (client_of(user), api_of(user)) if user else (Client(), Client())
    wrong = []
    for route in sorted(routes(), key=lambda route: route == "/sign-out/"):
        client, methods = (
            (script, API_METHODS) if route.startswith(("/api/", "/metrics")) else (browser, PAGE_METHODS)
        )
        for method in methods:
            # No row has this id, so whoever is admitted finds nothing, and changes nothing.
            response = client.generic(method, route.replace("*", "987654"), headers={"HX-Request": "true"})
            may = RANKS.index(rank) >= RANKS.index(LEAST.get((method, route)) or LEAST["", route])
            if response.status_code != 405 and is_turned_away(response) == may:
                wrong.append(f"{method} {route}: {response.status_code}")
    assert wrong == []
