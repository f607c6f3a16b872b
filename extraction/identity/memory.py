"""Speakers whom a person has identified. A device or a colleague holds for a host; 王总, at a customer."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet

from core import audit
from core.access import require
from core.models import Role, User
from core.values import phrase
from extraction.identity import labels
from extraction.models import KnownSpeaker, Transcript
from extraction.speakers import Speaker


def recalled(transcript: Transcript) -> list[Speaker]:
    """The call's speakers, with what is remembered of those of whom it gives no more than a label."""
    speakers = transcript.speakers
    unknown = [each for each in speakers if not each.email and each.name == each.label]
    known = _known(transcript, unknown)
    return [
        found if (found := known.get(each.label)) and each.side in (None, found.side) else each
        for each in speakers
    ]


def remember(transcript: Transcript, before: list[Speaker]) -> None:
    """Keep what a person has just changed, in place of what was remembered of those labels."""
    changed = [each for each in transcript.speakers if each not in before and labels.is_memorable(each.label)]
    if not changed:
        return
    (_rows(transcript, changed) | _spelled_like(changed).filter(transcript=transcript)).delete()
    host, customer = transcript.seller_address, customer_of(transcript)
    KnownSpeaker.objects.bulk_create(
        KnownSpeaker(
            transcript=transcript,
            label=each.label,
            spelling=labels.spelling(each.label),
            host=host if _follows_host(each, host) else "",
            customer="" if each.side == "seller" and host and _follows_host(each, host) else customer,
            name=each.name,
            side=each.side or "",
            email=each.email or "",
        )
        for each in changed
        if each.side or each.email or each.name != each.label
    )


@contextmanager
def changing_customer(transcript: Transcript) -> Iterator[None]:
    """What was recalled from the old customer goes, and what this call taught moves to the new one."""
    speakers = transcript.speakers
    borrowed = _known(transcript, speakers, Q(customer=customer_of(transcript)) & ~Q(transcript=transcript))
    was_settled = bool(customer_of(transcript))
    yield
    transcript.speakers = [
        Speaker(label=each.label, name=each.label)
        if was_settled and borrowed.get(each.label) == each
        else each
        for each in speakers
    ]
    taught = transcript.known_speakers.filter(Q(host="") | ~Q(side="seller"))
    taught.update(customer=customer_of(transcript))
    transcript.speakers = recalled(transcript)


@transaction.atomic
def forget(known: KnownSpeaker, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    summary = phrase("Forgot a remembered speaker")
    audit.record("speaker.forgotten", summary, actor=actor, subject=known, scope=known.transcript.scope)
    known.delete()


def customer_of(transcript: Transcript) -> str:
    """The company where there is one, so that its next deal knows the same people."""
    record = transcript.deal or transcript.contact
    if company := transcript.company_id or (record and record.company_id):
        return f"company:{company}"
    return audit.reference(record) if record else ""


def _follows_host(speaker: Speaker, host: str) -> bool:
    is_colleague = speaker.side == "seller" and labels.is_full_name(speaker.label)
    return is_colleague or labels.is_device(speaker.label) or (speaker.email or "").lower() == host


def _known(transcript: Transcript, speakers: list[Speaker], only: Q | None = None) -> dict[str, Speaker]:
    """By label. What holds at this customer outweighs what holds for the host, and the newer the older."""
    rows = _rows(transcript, speakers).filter(only or Q())
    best = {row.spelling: row for row in sorted(rows, key=lambda row: (bool(row.customer), row.pk))}
    return {
        each.label: Speaker(label=each.label, name=row.name, side=row.side, email=row.email)
        for each in speakers
        if (row := best.get(labels.spelling(each.label)))
    }


def _rows(transcript: Transcript, speakers: list[Speaker]) -> QuerySet[KnownSpeaker]:
    host, customer = transcript.seller_address, customer_of(transcript)
    holds = Q(pk__in=[])
    if customer:
        holds |= Q(customer=customer)
    if host:  # "Tom's iPhone" at another customer is another Tom's.
        holds |= Q(host=host, customer="") if customer else Q(host=host)
    return _spelled_like(speakers).filter(holds)


def _spelled_like(speakers: list[Speaker]) -> QuerySet[KnownSpeaker]:
    return KnownSpeaker.objects.filter(spelling__in={labels.spelling(each.label) for each in speakers})
