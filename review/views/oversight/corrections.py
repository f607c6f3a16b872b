"""The dialogs in which a manager corrects one action or many. Each `item` is an action's `id:version`."""

import re
from dataclasses import dataclass

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from core.access import SignedInRequest, role_required
from core.errors import Conflict, Invalid
from core.i18n import say
from core.models import Role
from core.values import Phrase, phrase
from review.access import actions_for, tasks_for
from review.models import CandidateAction
from review.views.oversight.correction_forms import Correction, Edit

MOST_AT_ONCE = 100

_ITEM = re.compile(r"([0-9]{1,18}):([0-9]{1,9})")


@dataclass
class Item:
    action: CandidateAction
    version: int
    name: str
    refusal: Phrase | None = None


@role_required(Role.MANAGER)
def edit(request: SignedInRequest) -> HttpResponse:
    items = _items(request)[:1]
    task = get_object_or_404(tasks_for(request.user), action_id=items[0].action.pk)
    return _dialog(request, Edit(request.POST or None, task), items)


@role_required(Role.MANAGER)
def correct(request: SignedInRequest, form_class: type[Correction]) -> HttpResponse:
    return _dialog(request, form_class(request.POST or None), _items(request))


def _dialog(request: SignedInRequest, form: Correction, items: list[Item]) -> HttpResponse:
    context = {"form": form, "items": items}
    if not form.is_valid():
        return render(request, "review/tasks/dialog.html#form", context, status=422 if form.is_bound else 200)
    for item in items:
        try:
            form.apply(item.action, actor=request.user, version=item.version)
        except (Invalid, Conflict) as error:
            item.refusal = error.reason
    changed = [item.action.pk for item in items if item.refusal is None]
    if len(items) > 1:
        response = render(request, "review/tasks/dialog.html#results", context | {"changed": len(changed)})
    elif items[0].refusal:
        form.add_error(None, say(items[0].refusal))
        response = render(request, "review/tasks/dialog.html#form", context, status=422)
    else:
        response = render(request, "review/tasks/dialog.html#done", context)
    return trigger_client_event(response, "corrected", {"ids": changed})


def _items(request: SignedInRequest) -> list[Item]:
    sent: QueryDict = request.POST if request.method == "POST" else request.GET
    matches = filter(None, map(_ITEM.fullmatch, sent.getlist("item")))
    versions = {int(match[1]): int(match[2]) for match in matches}
    if len(versions) > MOST_AT_ONCE:
        raise Invalid(phrase("Choose at most %(limit)s at a time.", limit=MOST_AT_ONCE))
    actions = actions_for(request.user).filter(pk__in=versions).in_bulk()
    if not actions:
        raise Invalid(phrase("Choose something to change first."))
    titles = dict(tasks_for(request.user).filter(action_id__in=actions).values_list("action_id", "title"))
    return [
        Item(actions[pk], version, titles.get(pk, actions[pk].summary))
        for pk, version in versions.items()
        if pk in actions
    ]
