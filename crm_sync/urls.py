from django.urls import URLPattern, path

from crm_sync.views import connection, endpoints, records, writes
from crm_sync.views.sections import DEALS, SECTIONS, Section


def _routes(section: Section) -> list[URLPattern]:
    base, given = f"crm/{section.name}/", {"section": section}
    if section is DEALS:
        return [
            path("crm/", records.index, given, name="crm-deals"),
            path(f"{base}add/", records.add, given, name="crm-add-deal"),
            path(f"{base}<int:pk>/", records.show_deal, name="crm-deal"),
            path(f"{base}<int:pk>/edit/", records.edit, given, name="crm-edit-deal"),
            path(
                f"{base}<int:pk>/contacts/<int:contact_pk>/remove/", records.unlink_contact, name="crm-unlink"
            ),
        ]
    return [
        path(base, records.index, given, name=section.list_route),
        path(f"{base}add/", records.add, given, name=section.add_route),
        path(f"{base}<int:pk>/", records.edit, given, name=section.record_route),
    ]


urlpatterns = [
    *(route for section in SECTIONS for route in _routes(section)),
    path("settings/crm/", connection.show, name="crm-settings"),
    path("settings/crm/test/", connection.test, name="test-crm"),
    path("settings/crm/sync/", connection.sync_now, name="sync-crm"),
    path("settings/crm/sellers/", connection.match_seller, name="match-seller"),
    path("settings/crm/time-zones/", connection.set_time_zone, name="set-owner-zone"),
    path("settings/crm/reminder/", connection.set_reminder, name="set-reminder"),
    path("settings/writes/", writes.index, name="writes"),
    path("settings/writes/switch/", writes.switch, name="switch-writes"),
    path("settings/writes/retry/", writes.retry_failed, name="retry-failed-writes"),
    path("settings/writes/<int:pk>/", writes.settle, name="settle-write"),
    path("settings/webhooks/", endpoints.index, name="webhooks"),
    path("settings/webhooks/<int:pk>/", endpoints.act, name="webhook"),
]
