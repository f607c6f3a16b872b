"""A person's changes to samples. Sets that were frozen earlier keep what they had."""

from collections.abc import Iterable

from django.db import transaction

from core import audit
from core.access import require
from core.errors import Conflict, Invalid
from core.models import Erasable, Role, User
from core.values import phrase
from evaluation import sets
from evaluation.measures.examples import Item
from evaluation.models import Sample, SampleTag

Outcome = Sample.Outcome


@transaction.atomic
def set_tags(sample: Sample, tags: Iterable[str], *, actor: User) -> None:
    require(actor, Role.MANAGER)
    sample = _lock(sample)
    sample.tags.all().delete()
    SampleTag.objects.bulk_create(SampleTag(sample=sample, name=tag) for tag in set(tags))
    audit.record("sample.tagged", phrase("Tagged a sample"), actor=actor, subject=sample, scope=sample.scope)


@transaction.atomic
def correct(sample: Sample, expected: list[Item], *, is_moot: bool, actor: User) -> None:
    require(actor, Role.MANAGER)
    sample = _lock(sample)
    call = sample.example().call
    expected = [item.located(call) for item in expected]
    assert sample.content.data
    content = sample.content.data | {"expected": [item.model_dump(mode="json") for item in expected]}
    sample.outcome, sample.labelled_by = _outcome(sample, expected, is_moot), str(actor)[:150]
    sample.content = Erasable.objects.keep(sample.scope, content)
    sample.save()
    summary = phrase("Corrected a sample")
    audit.record("sample.corrected", summary, actor=actor, subject=sample, scope=sample.scope)


@transaction.atomic
def erase_imported(sample: Sample, *, actor: User) -> None:
    """An imported call has no page of its own from which to erase it."""
    require(actor, Role.ADMIN)
    if sample.scope.startswith("call:"):
        raise Invalid(phrase("This sample belongs to a stored call. Erase the call instead."))
    summary = phrase("Erased an imported call and its samples")
    audit.record("sample.erased", summary, actor=actor, subject=sample, scope=sample.scope)
    sets.forget(sample.scope)
    Erasable.objects.erase(sample.scope)


def _outcome(sample: Sample, expected: list[Item], is_moot: bool) -> str:
    proposal = sample.answer.proposal
    if proposal is None:
        return sample.outcome
    if is_moot:
        return Outcome.MOOT
    if not proposal.writes:
        return Outcome.WRONG if expected else Outcome.RIGHT
    same_type = [item for item in expected if item.action_type == proposal.action_type]
    if any(item.title == proposal.title and not item.differences(proposal) for item in same_type):
        return Outcome.RIGHT
    return Outcome.EDITED if same_type else Outcome.WRONG


def _lock(sample: Sample) -> Sample:
    locked = Sample.objects.select_for_update().filter(pk=sample.pk).first()
    if locked is None:
        raise Conflict(phrase("This sample is gone: its decision was undone, or its call was erased."))
    return locked
