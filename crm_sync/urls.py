from django.urls import URLPattern, path

from crm_sync.views import records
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
]
