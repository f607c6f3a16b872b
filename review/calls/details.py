"""What a person can say about a call after it has arrived. Each change checks its actions again."""

from datetime import datetime

from django.db import transaction

from core import audit
from core.access import require
from core.errors import Conflict, Forbidden, Invalid
from core.models import Role, User
from core.values import Phrase, phrase
from crm_sync import directory
from crm_sync.models import Company, Contact, Deal
from extraction import intake, linking
from extraction.identity import memory, sides
from extraction.models import IntakeOptions, Transcript
from extraction.speakers import Speaker
from review.access import may_see, require_call
from review.calls import proposing


@transaction.atomic
def describe(
    transcript: Transcript, *, actor: User, started_at: datetime | None, speakers: list[Speaker]
) -> None:
    """Set the call's date, in the zone where it took place, and its speakers' names, sides and addresses."""
    transcript = lock(transcript, actor)
    if len({speaker.label for speaker in speakers}) != len(speakers):
        raise Invalid(phrase("A speaker is listed twice."))
    before, sellers = transcript.speakers, transcript.seller_addresses
    by_domain = sides.by_domain(speakers, IntakeOptions.load().domains)
    speakers = [said if said.side else decided for said, decided in zip(speakers, by_domain, strict=True)]
    transcript.local_start, transcript.speakers = started_at, sides.completed(speakers)
    if not actor.is_reviewer:
        if not sellers <= transcript.seller_addresses:
            raise Forbidden(phrase("Only a reviewer may take a seller off a call."))
        before += _not_for_memory(transcript, actor)
    memory.remember(transcript, before)
    if not transcript.linked and (deal := linking.deal_of(transcript.call())) and may_see(actor, deal):
        with memory.changing_customer(transcript):
            transcript.deal, transcript.linked = deal, True
    _save(transcript, "call.described", phrase("Changed the call's date or speakers"), actor)


@transaction.atomic
def link(transcript: Transcript, record: Deal | Contact | Company | None, *, actor: User) -> None:
    """Settle what the whole call belongs to: a deal, a contact or a company alone, or nothing."""
    transcript = lock(transcript, actor)
    if record and not may_see(actor, record):
        raise Forbidden(phrase("Only a reviewer may link a call to another seller's customer."))
    with memory.changing_customer(transcript):
        transcript.deal = record if isinstance(record, Deal) else None
        transcript.contact = record if isinstance(record, Contact) else None
        transcript.company = record if isinstance(record, Company) else None
    transcript.linked = True
    summary = (
        phrase("Linked the call to %(name)s", name=record) if record else phrase("Linked the call to nothing")
    )
    _save(transcript, "call.linked", summary, actor)


@transaction.atomic
def read_again(transcript: Transcript, *, actor: User) -> None:
    """Replay a failed call, run a skipped one, or extract a finished one under a new pipeline version."""
    require(actor, Role.REVIEWER)
    transcript = lock(transcript, actor)
    if transcript.status not in {Transcript.Status.QUEUED, Transcript.Status.RUNNING}:
        intake.queue(transcript)
        summary = phrase("Asked for the call to be read again")
        audit.record("call.replayed", summary, actor=actor, subject=transcript, scope=transcript.scope)


def lock(transcript: Transcript, actor: User) -> Transcript:
    transcript = Transcript.objects.select_for_update().get(pk=transcript.pk)
    require_call(actor, transcript)
    if transcript.erased_at:
        raise Conflict(phrase("This call has been erased."))
    return transcript


def _not_for_memory(transcript: Transcript, seller: User) -> list[Speaker]:
    """A remembered address would give its seller other people's calls, unless it is the host's own."""
    users = {address.lower() for address in User.objects.exclude(email="").values_list("email", flat=True)}
    is_host = transcript.seller_address == seller.address
    return [
        each
        for each in transcript.speakers
        if (address := (each.email or "").strip().lower()) in users
        and not (is_host and each.side == "seller" and address == seller.address)
    ]


def _save(transcript: Transcript, kind: str, summary: Phrase, actor: User) -> None:
    transcript.save()
    for speaker in transcript.speakers:
        if speaker.side == "seller":
            directory.adopt_seller(speaker.name, speaker.email)
    audit.record(kind, summary, actor=actor, subject=transcript, scope=transcript.scope)
    proposing.reassess(transcript)
