"""Freezing sets, finding them, and retiring them when a call of theirs is erased."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import audit
from core.access import require
from core.errors import Conflict, Invalid
from core.models import Erasable, Role, User
from core.values import phrase
from evaluation.measures.examples import Example, digest_of, merged
from evaluation.models import FrozenSet, Member, Sample
from evaluation.samples import exchange
from evaluation.samples.selection import by_call
from extraction.models import Transcript
from review.calls.erasure import on_erase

STARTER = "starter"
MOST_CALLS = 2000
SHORTEST_HASH = 8


class Entry(NamedTuple):
    scope: str
    revision_id: int | None
    example: Example


@transaction.atomic
def freeze(name: str, samples: QuerySet[Sample], *, actor: User) -> FrozenSet:
    require(actor, Role.ADMIN)
    if name == STARTER or living().filter(name=name).exists():
        raise Conflict(phrase("There is already a set named %(name)s. Choose another name.", name=name))
    # The lock keeps an erasure from passing between the reading of a sample and the storing of its copy.
    chosen = Sample.objects.filter(pk__in=samples.values("pk"))
    check_size(chosen.values("scope", "revision").distinct()[: MOST_CALLS + 1].count())
    list(chosen.select_for_update().values_list("pk"))
    entries = [Entry(first.scope, first.revision_id, merged(examples)) for first, examples in by_call(chosen)]
    frozen = store(name, entries)
    summary = phrase("Froze the set %(name)s (%(hash)s)", name=name, hash=frozen.short_digest)
    audit.record("set.frozen", summary, actor=actor, subject=frozen)
    return frozen


@transaction.atomic
def of_examples(name: str, examples: Iterable[Example]) -> FrozenSet:
    """The set of a file. If the file has changed, the set that it made before is retired."""
    calls = defaultdict(list)
    for example in examples:
        calls[exchange.scope_of(example)].append(example)
    check_size(len(calls))
    entries = [Entry(scope, None, merged(samples)) for scope, samples in calls.items()]
    earlier = FrozenSet.objects.select_for_update().filter(name=name, retired_at=None).first()
    if earlier and earlier.digest == digest_of(entry.example.digest() for entry in entries):
        return earlier
    FrozenSet.objects.filter(name=name, retired_at=None).update(retired_at=timezone.now())
    frozen = store(name, [stored for entry in entries if (stored := _under_its_call(entry))])
    if earlier:
        FrozenSet.objects.filter(pk=earlier.pk).update(successor=frozen)
    return frozen


def check_size(calls: int) -> None:
    if not calls:
        raise Invalid(phrase("No calls match, so there is nothing to run."))
    if calls > MOST_CALLS:
        raise Invalid(phrase("A set holds %(most)s calls at most. Choose fewer.", most=f"{MOST_CALLS:,}"))


def store(name: str, entries: Sequence[Entry]) -> FrozenSet:
    members = [
        Member(
            scope=scope,
            revision_id=revision_id,
            digest=example.digest(),
            content=Erasable.objects.keep(scope, example.model_dump(mode="json")),
        )
        for scope, revision_id, example in entries
    ]
    return _with_members(name, members)


def starter() -> FrozenSet:
    return of_examples(STARTER, _starter_examples())


def living() -> QuerySet[FrozenSet]:
    _appoint_successors()
    return FrozenSet.objects.filter(retired_at=None).exclude(name="")


def find(name_or_hash: str) -> FrozenSet:
    if name_or_hash == STARTER:
        return starter()
    found = living().filter(name=name_or_hash).first()
    if found is None and len(name_or_hash) >= SHORTEST_HASH:
        found = FrozenSet.objects.filter(digest__startswith=name_or_hash).order_by("pk").last()
    if found is None:
        names = ", ".join(sorted({STARTER, *living().values_list("name", flat=True)}))
        raise Invalid(
            phrase("There is no set %(name)s. Choose from: %(known)s.", name=name_or_hash, known=names)
        )
    check_living(found)
    return found


def check_living(frozen: FrozenSet) -> None:
    if frozen.retired_at:
        raise Conflict(phrase("The set %(hash)s is retired. Use its successor.", hash=frozen.short_digest))


@on_erase
def forget_call(transcript: Transcript) -> None:
    forget(transcript.scope)


def forget(scope: str) -> None:
    """Call this before the scope's text is erased. It waits for any worker that is storing a result."""
    Sample.objects.filter(scope=scope).delete()
    holding = FrozenSet.objects.filter(pk__in=Member.objects.filter(scope=scope).values("frozen_set"))
    list(holding.select_for_update(no_key=True).order_by("pk"))
    holding.filter(retired_at=None).update(retired_at=timezone.now(), awaits_successor=True)


def _appoint_successors() -> None:
    """When a set is next wanted, and not at each erasure: a retention period erases calls by the thousand."""
    waiting = FrozenSet.objects.filter(awaits_successor=True).exclude(name="")
    for pk in waiting.values_list("pk", flat=True):
        with transaction.atomic():
            for retired in waiting.select_for_update(no_key=True).filter(pk=pk):
                kept = retired.members.filter(content__data__isnull=False).order_by("pk")
                members = [
                    Member(**row) for row in kept.values("scope", "digest", "revision_id", "content_id")
                ]
                if members and not FrozenSet.objects.filter(name=retired.name, retired_at=None).exists():
                    retired.successor = _with_members(retired.name, members)
                retired.awaits_successor = False
                retired.save()


def _with_members(name: str, members: list[Member]) -> FrozenSet:
    check_size(len(members))
    digest = digest_of(member.digest for member in members)
    frozen = FrozenSet.objects.create(name=name, digest=digest, size=len(members))
    for member in members:
        member.frozen_set = frozen
    Member.objects.bulk_create(members)
    return frozen


def _under_its_call(entry: Entry) -> Entry | None:
    """A file may hold a call that is stored here. Erasing that call must reach the copy."""
    transcript = Transcript.objects.select_for_update().filter(key=entry.example.call.id).first()
    if transcript is None:
        return entry
    return None if transcript.erased_at else entry._replace(scope=transcript.scope)


@cache
def _starter_examples() -> list[Example]:
    parts = sorted(files("evaluation").joinpath(STARTER).iterdir(), key=lambda part: part.name)
    lines = (line for part in parts for line in part.read_bytes().splitlines())
    return [Example.model_validate_json(line).located() for line in lines]
