"""Samples as JSON Lines."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import QuerySet
from pydantic import ValidationError

from core import audit
from core.access import require
from core.errors import Invalid
from core.models import Erasable, Role, User
from core.text import storable
from core.values import Explained, phrase
from evaluation.measures.examples import Example, Item
from evaluation.models import Sample, SampleTag
from evaluation.samples.selection import by_call
from extraction.models import ExtractionOptions, Transcript
from extraction.redaction import Redactor
from extraction.uploads import explained

MOST_LINES = 20_000
LARGEST_FILE = 100 * 2**20


def export(samples: QuerySet[Sample]) -> Iterator[str]:
    for _, examples in by_call(samples):
        yield from (f"{example.model_dump_json()}\n" for example in examples)


def read(lines: Iterable[bytes], redactor: Redactor) -> list[Example]:
    """Every line, redacted and with its quotes found, or an error that names the first bad one."""
    examples: list[Example] = []
    size = 0
    for number, line in enumerate(lines, start=1):
        size += len(line)
        if len(examples) == MOST_LINES or size > LARGEST_FILE:
            most = {"lines": f"{MOST_LINES:,}", "size": LARGEST_FILE // 2**20}
            raise Invalid(phrase("A file can hold %(lines)s samples and %(size)s MB at most.", **most))
        try:
            examples += [_redacted(_parsed(line), redactor).located()] if line.strip() else []
        except Explained as error:
            raise Invalid(
                phrase("Line %(number)s: %(problem)s", number=number, problem=error.reason)
            ) from None
    if not examples:
        raise Invalid(phrase("The file holds no samples."))
    return examples


def import_lines(lines: Iterable[bytes], *, actor: User) -> tuple[int, int]:
    """How many samples were added, and how many were known already or belong to an erased call."""
    require(actor, Role.ADMIN)
    examples = read(lines, ExtractionOptions.load().redactor())
    with transaction.atomic():
        added = sum(map(_add, examples))
        summary = phrase("Imported %(count)s samples", count=added)
        audit.record("samples.imported", summary, actor=actor, subject=actor)
    return added, len(examples) - added


def scope_of(example: Example) -> str:
    """Samples of one call share a scope, so that they are scored, and erased, together."""
    same_call = example.call.model_dump_json(include={"id": True, "turns": {"__all__": {"text"}}})
    return f"import:{hashlib.sha256(same_call.encode()).hexdigest()[:40]}"


def _parsed(line: bytes) -> Example:
    try:
        return Example.model_validate(storable(json.loads(line)))
    except ValidationError as error:
        raise explained(error) from None
    except (ValueError, RecursionError):
        raise Invalid(phrase("This is not JSON. A sample file has one JSON object on each line.")) from None


def _redacted(example: Example, redactor: Redactor) -> Example:
    def clean(item: Item) -> Item:
        texts = {"title": redactor.text(item.title), "evidence": [*map(redactor.text, item.evidence)]}
        return item.model_copy(update=texts | {"value": item.value and redactor.text(item.value)})

    return example.model_copy(
        update={
            "call": redactor.call(example.call),
            "expected": [*map(clean, example.expected)],
            "unjudged": [*map(clean, example.unjudged)],
            "proposal": example.proposal and clean(example.proposal),
        }
    )


def _add(example: Example) -> bool:
    fingerprint = hashlib.sha256(f"{example.id} {example.digest()}".encode()).hexdigest()
    stored_call = Transcript.objects.select_for_update().filter(key=example.call.id).first()
    if stored_call and (stored_call.erased_at or _came_from(stored_call, example)):
        return False
    if Sample.objects.filter(fingerprint=fingerprint).exists():
        return False
    scope = stored_call.scope if stored_call else scope_of(example)
    sample = Sample.objects.create(
        fingerprint=fingerprint,
        scope=scope,
        content=Erasable.objects.keep(scope, example.model_dump(mode="json")),
        action_type=example.proposal.action_type if example.proposal else "",
        outcome=example.outcome,
        reason=example.reason,
        labelled_by=example.labelled_by,
    )
    SampleTag.objects.bulk_create(SampleTag(sample=sample, name=tag) for tag in set(example.tags))
    return True


def _came_from(transcript: Transcript, example: Example) -> bool:
    keys = transcript.actions.filter(sample__isnull=False).values_list("key", flat=True)
    return example.id in {f"action-{key}" for key in keys}
