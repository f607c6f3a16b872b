"""The one way in for a call, from a page, a command, a source or the API."""

import hashlib
import json
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import groupby
from typing import Literal

from django.db import IntegrityError, transaction
from django.utils import timezone

from core import audit, jobs
from core.errors import Conflict, Invalid
from core.models import Erasable, Job, User
from core.values import Phrase, phrase
from crm_sync import directory
from crm_sync.models.directory import AMOUNT_LIMIT
from extraction import linking, ownership, skipping
from extraction.call import Call
from extraction.identity import arrival, memory, sides
from extraction.models import BatchedCall, ExtractionOptions, IntakeOptions, Revision, Transcript
from extraction.readers import admit
from extraction.readers.limits import MAX_EMAIL
from extraction.speakers import speakers_of

PROCESS_CALL = "process_call"

YEARS = range(1970, 2200)


@dataclass(frozen=True)
class Receipt:
    transcript: Transcript
    outcome: Literal["new", "revised", "known"]


def submit(
    call: Call,
    *,
    actor: User | None,
    backlog: bool = False,
    host: str = "",
    skip_because: Phrase | None = None,
) -> Receipt:
    """Store a call, and queue or skip it. A start with no offset is in the current time zone."""
    original = admit(call)
    _check_ranges(original)
    if original.started_at and timezone.is_naive(original.started_at):
        original = original.model_copy(update={"started_at": timezone.make_aware(original.started_at)})
    redacted = ExtractionOptions.load().redactor().call(original)
    if len(host) > MAX_EMAIL:
        raise Invalid(phrase("The host's address is longer than %(limit)s characters.", limit=MAX_EMAIL))
    store = partial(_store, original, redacted, actor, backlog, host.strip().lower(), skip_because)
    try:
        return store()
    except IntegrityError:  # The same call, or its deal, arrived twice at once; the other is now stored.
        return store()


def queue(transcript: Transcript) -> None:
    transcript.status, transcript.error = Transcript.Status.QUEUED, None
    transcript.save()
    priority = Job.Priority.BACKLOG if transcript.backlog else Job.Priority.LIVE
    jobs.enqueue(PROCESS_CALL, transcript.pk, priority=priority)


def skip(transcript: Transcript, reason: Phrase, *, actor: User | None) -> None:
    """Keep the call from the model. Call it in a transaction that has locked the transcript."""
    transcript.status, transcript.error = Transcript.Status.SKIPPED, reason.model_dump()
    transcript.save()
    jobs.cancel(PROCESS_CALL, transcript.pk)
    BatchedCall.objects.filter(transcript=transcript).delete()
    summary = phrase("Skipped the call")
    audit.record("call.skipped", summary, actor=actor, subject=transcript, scope=transcript.scope)


def _check_ranges(call: Call) -> None:
    if call.started_at and call.started_at.year not in YEARS:
        raise Invalid(phrase("No call took place in the year %(year)s.", year=call.started_at.year))
    if call.opportunity and (call.opportunity.amount or Decimal()).copy_abs() > AMOUNT_LIMIT - 1:
        raise Invalid(
            phrase("The deal's amount is too large. It must be under %(limit)s.", limit=f"{AMOUNT_LIMIT:,}")
        )


@transaction.atomic
def _store(
    original: Call, redacted: Call, actor: User | None, backlog: bool, host: str, skip_because: Phrase | None
) -> Receipt:
    fingerprint = _fingerprint(original)
    same_words = Transcript.objects.filter(revisions__fingerprint=fingerprint)
    calls = Transcript.objects.select_for_update(of=["self"])
    known = (calls.filter(key=original.id) if original.id else calls.filter(pk__in=same_words)).first()
    if known and not ownership.may_see(actor, known):
        raise Conflict(phrase("This call is already here, and it is not one of yours. Ask a reviewer."))
    erased = same_words.filter(erased_at__isnull=False, may_return=False).exists()
    if erased or (known and known.erased_at and not known.may_return):
        raise Conflict(phrase("This call was erased. An admin can allow it back, on the erased call's page."))
    if known and not known.erased_at and same_words.filter(pk=known.pk).exists():
        return Receipt(known, "known")

    transcript = known or Transcript.objects.create(key=original.id or fingerprint[:16], backlog=backlog)
    was_read = (
        known and not known.erased_at and Transcript.objects.filter(skipping.SEEN, pk=known.pk).exists()
    )
    transcript.erased_at, transcript.may_return = None, False
    _set_host(transcript, host, redacted, actor)
    transcript.revision = _add_revision(transcript, original, redacted, fingerprint)
    options = IntakeOptions.load()
    _describe(transcript, redacted, options.domains, actor)
    summary = (
        phrase("Added revision %(number)s of the call", number=transcript.revision.number)
        if known
        else phrase("Added the call")
    )
    audit.record("call.added", summary, actor=actor, subject=transcript, scope=transcript.scope)
    if not was_read and (reason := skip_because or skipping.reason_for(transcript, original, options)):
        skip(transcript, reason, actor=None)
    else:
        queue(transcript)
    return Receipt(transcript, "revised" if known else "new")


def _fingerprint(call: Call) -> str:
    """Of who said what, so that another export of the same call, cut into other cues, is the same call."""
    speeches = [
        [speaker, "".join(word for turn in turns for word in turn.text.split())]
        for speaker, turns in groupby(call.turns, key=lambda turn: turn.speaker)
    ]
    return hashlib.sha256(json.dumps(speeches).encode()).hexdigest()


def _add_revision(transcript: Transcript, original: Call, redacted: Call, fingerprint: str) -> Revision:
    def keep(call: Call) -> Erasable:
        return Erasable.objects.keep(transcript.scope, [turn.model_dump() for turn in call.turns])

    text = keep(redacted)
    return transcript.revisions.create(
        number=transcript.revision.number + 1 if transcript.revision else 1,
        fingerprint=fingerprint,
        text=text,
        original=text if original.turns == redacted.turns else keep(original),
    )


def _set_host(transcript: Transcript, host: str, call: Call, actor: User | None) -> None:
    if actor and not actor.is_reviewer:
        transcript.host = transcript.host or actor.address
        return
    ours = {(each.email or "").lower() for each in call.participants if each.side == "seller"}
    if transcript.host and (ours := {host, *ours} - {""}) and transcript.host not in ours:
        transcript.host, transcript.people = "", []  # Taking an id first must not win a colleague's call.
    transcript.host = host or transcript.host


def _describe(transcript: Transcript, call: Call, domains: list[str], actor: User | None) -> None:
    """Take what this revision says about the call, and keep what was known where it is silent."""
    transcript.title = call.title or transcript.title
    transcript.local_start = call.started_at or transcript.local_start
    people = arrival.identified(speakers_of(call), transcript.host, domains)
    before = {speaker.label: speaker for speaker in transcript.speakers}
    given = {s.label: s if s.side or s.email else before.get(s.label, s) for s in people}
    transcript.speakers = people if not before else list((before | given).values())

    # Before any speaker is recalled: a remembered address may suggest a deal, but never settles it.
    as_given = call.model_copy(update={"participants": people})
    deal = linking.deal_of(as_given) if call.opportunity or not transcript.linked else None
    if deal and ownership.may_see(actor, deal):
        transcript.deal, transcript.linked = deal, True
    speakers = arrival.settled(memory.recalled(transcript), domains)
    transcript.speakers = sides.without_doubles(speakers, {turn.speaker for turn in call.turns})
    for speaker in transcript.speakers:
        if speaker.side == "seller":
            directory.adopt_seller(speaker.name, speaker.email)
