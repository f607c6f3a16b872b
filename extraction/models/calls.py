from collections.abc import Sequence
from datetime import datetime, timedelta
from datetime import timezone as fixed_zone
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from core.models import AppendOnly, Erasable, Singleton
from core.values import Phrase, Value
from crm_sync.models import Company, Contact, Deal
from extraction.call import Call, Opportunity, Participant, Turn
from extraction.pipeline import Pipeline
from extraction.redaction import Redactor
from extraction.speakers import Speaker


class ExtractionOptions(Singleton):
    guidance = models.TextField(_("the team's guidance"), max_length=4000, blank=True)
    redact_phones = models.BooleanField(_("remove phone numbers"), default=False)
    redact_emails = models.BooleanField(_("remove e-mail addresses"), default=False)
    redact_terms = models.TextField(_("remove these terms, one on each line"), max_length=50_000, blank=True)
    retention_days = models.PositiveIntegerField(_("erase calls after this many days"), null=True, blank=True)

    history = HistoricalRecords(excluded_fields=["redact_terms"])

    def __str__(self) -> str:
        return "Extraction options"

    def pipeline(self) -> Pipeline:
        return Pipeline(settings.MODEL, self.guidance)

    def redactor(self) -> Redactor:
        terms = [term.strip() for term in self.redact_terms.splitlines() if term.strip()]
        return Redactor(phones=self.redact_phones, emails=self.redact_emails, terms=terms)


class LazyTurns(Sequence[Turn]):
    """For a page that shows ten turns of some hundreds: each is made only when it is asked for."""

    def __init__(self, stored: list[dict[str, Any]], names: dict[str, str]) -> None:
        self._stored, self._names = stored, names

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, index: int) -> Turn:  # type: ignore[override]
        turn = self._stored[index]
        return Turn.model_validate(turn | {"speaker": self._names.get(turn["speaker"], turn["speaker"])})


class Transcript(models.Model):
    """A call: what is known about it now. Its words are in its revisions."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Being read")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        SKIPPED = "skipped", _("Skipped")

    key = models.CharField(max_length=200, unique=True, help_text="The call's public id")
    title = models.CharField(max_length=255, blank=True)
    started_at = models.DateTimeField(null=True)
    utc_offset = models.DurationField(default=timedelta, help_text="Where the call took place")
    people = models.JSONField(default=list, help_text="Speaker values")
    host = models.CharField(max_length=254, blank=True, help_text="Our seller's address, in lower case")
    revision = models.ForeignKey("Revision", null=True, on_delete=models.PROTECT, related_name="+")

    deal = models.ForeignKey(Deal, null=True, on_delete=models.PROTECT, related_name="calls")
    contact = models.ForeignKey(Contact, null=True, on_delete=models.PROTECT, related_name="calls")
    company = models.ForeignKey(Company, null=True, on_delete=models.PROTECT, related_name="calls")
    linked = models.BooleanField(default=False, help_text="What it belongs to is settled, even as nothing")

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.JSONField(null=True, help_text="A Phrase")
    backlog = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    erased_at = models.DateTimeField(null=True)
    may_return = models.BooleanField(default=False, help_text="Erased, and an admin allows a new import")
    search_text = models.TextField(blank=True, help_text="The title, names and addresses, case-folded")

    class Meta:
        indexes = [models.Index(fields=["status", "id"]), models.Index(fields=["host", "id"])]

    def __str__(self) -> str:
        return gettext("Erased call") if self.erased_at else self.title or self.key

    def save(self, *args: Any, **kwargs: Any) -> None:
        people = [person[key] or "" for person in self.people for key in ("name", "email")]
        self.search_text = "\n".join([self.title, *people]).casefold()
        super().save(*args, **kwargs)
        addresses = self.seller_addresses
        self.sellers.exclude(address__in=addresses).delete()
        rows = (CallSeller(transcript=self, address=address) for address in addresses)
        CallSeller.objects.bulk_create(rows, ignore_conflicts=True)

    def get_absolute_url(self) -> str:
        return reverse("call", args=[self.pk])

    @property
    def scope(self) -> str:
        return f"call:{self.pk}"

    @property
    def local_start(self) -> datetime | None:
        return self.started_at and self.started_at.astimezone(fixed_zone(self.utc_offset))

    @local_start.setter
    def local_start(self, moment: datetime | None) -> None:
        self.started_at = moment
        self.utc_offset = (moment and moment.utcoffset()) or timedelta()

    @property
    def speakers(self) -> list[Speaker]:
        return [Speaker.model_validate(person) for person in self.people]

    @speakers.setter
    def speakers(self, speakers: list[Speaker]) -> None:
        self.people = [speaker.model_dump() for speaker in speakers]

    @property
    def seller(self) -> Speaker | None:
        """The host, or else the first person on our side."""
        speakers = self.speakers
        hosts = [each for each in speakers if each.email and each.email.lower() == self.host]
        return next((each for each in hosts if each.side != "buyer"), None) or next(
            (each for each in speakers if each.side == "seller"), None
        )

    @property
    def seller_address(self) -> str:
        """An uploaded call has no host, but may have a seller with an address."""
        seller = self.seller
        return self.host or ((seller and seller.email) or "").lower()

    @property
    def seller_addresses(self) -> set[str]:
        """Whose call it is: its host's, and that of everyone who was on it on our side."""
        ours = {(each.email or "").strip().lower() for each in self.speakers if each.side == "seller"}
        return {self.host, *ours} - {""}

    def turns(self, revision: "Revision | None" = None) -> list[Turn]:
        """The redacted words, under the names that their speakers have now."""
        return list(self.lazy_turns(revision))

    def lazy_turns(self, revision: "Revision | None" = None) -> LazyTurns:
        revision = revision or self.revision
        names = {person["label"]: person["name"] for person in self.people}
        return LazyTurns((revision and revision.text.data) or [], names)

    def call(self) -> Call:
        """The call as the model and the checks see it, with its deal as the CRM has it now."""
        people = (Participant(**speaker.model_dump(exclude={"label"})) for speaker in self.speakers)
        return Call(
            id=self.key,
            title=self.title or None,
            started_at=self.local_start,
            participants=list(dict.fromkeys(people)),  # One person can speak under two labels.
            opportunity=self.deal and opportunity_of(self.deal),
            turns=self.turns(),
        )


class CallSeller(models.Model):
    """One of `Transcript.seller_addresses`, where an index can find it. Saving the call keeps these true."""

    transcript = models.ForeignKey(Transcript, on_delete=models.CASCADE, related_name="sellers")
    address = models.CharField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "transcript"], name="one_row_per_seller")]

    def __str__(self) -> str:
        return f"A seller of call {self.transcript_id}"


def opportunity_of(deal: Deal) -> Opportunity:
    stages = deal.stages()
    return Opportunity(
        id=deal.external_id,
        name=deal.name,
        stage=deal.value_of("stage"),
        amount=deal.amount,
        currency=deal.currency or None,
        close_date=deal.close_date,
        next_step=deal.next_step or None,
        stages=[stage.name for stage in stages],
        closing_stages=[stage.name for stage in stages if stage.closes],
    )


class Revision(AppendOnly):
    transcript = models.ForeignKey(Transcript, on_delete=models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64, db_index=True)
    text = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+", help_text="Redacted turns")
    original = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["transcript", "number"], name="one_revision_per_number")
        ]

    def __str__(self) -> str:
        return f"Revision {self.number} of call {self.transcript_id}"


class Answer(models.Model):
    """A model's answer for one part of a call, kept until the run is whole, so none is asked twice."""

    revision = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="answers")
    pipeline_version = models.CharField(max_length=100)
    completion = models.TextField(help_text="JSON")

    def __str__(self) -> str:
        return f"Answer for revision {self.revision_id}"


class BatchGroup(models.Model):
    """One batch at OpenAI. The row goes when its results are stored and its files are deleted."""

    tag = models.UUIDField(default=uuid4, help_text="Finds the batch again if the reply to it is lost")
    tried_at = models.DateTimeField(null=True, help_text="Committed before the batch is first sent")
    remote_id = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class BatchedCall(models.Model):
    """A call that waits for its answers from a batch. Erasing the call deletes this row."""

    transcript = models.OneToOneField(Transcript, on_delete=models.PROTECT, related_name="batched")
    revision = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="+")
    group = models.ForeignKey(BatchGroup, null=True, on_delete=models.SET_NULL, related_name="calls")
    pipeline_version = models.CharField(max_length=100, blank=True)
    answers = models.JSONField(default=list, help_text="For each part, its Completion as JSON text, or null")
    failures = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Batched call {self.transcript_id}"


class RunText(Value):
    responses: list[str] = []
    error: Phrase | None = None
    actions_json: str = "[]"
    """As text, because a model can write what a JSON column refuses: NaN, or a NUL."""
    labels: dict[str, str] = {}
    """The speaker's label behind each name that the model was shown."""


class Run(AppendOnly):
    """One reading of one revision by one pipeline version."""

    revision = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="runs")
    pipeline_version = models.CharField(max_length=100)
    model = models.CharField(max_length=200)
    prompt = models.CharField(max_length=50)
    status = models.CharField(max_length=20)
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    latency_ms = models.PositiveIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=6, null=True)

    class Meta:
        constraints = [
            # A failed run stays on record beside the one that a person's replay brings.
            models.UniqueConstraint(
                fields=["revision", "pipeline_version"], condition=models.Q(status="ok"), name="one_good_run"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def is_offline(self) -> bool:
        return self.model == "offline"

    @property
    def text(self) -> RunText:
        data: dict[str, Any] = self.content.data or {}
        return RunText.model_validate(data)
