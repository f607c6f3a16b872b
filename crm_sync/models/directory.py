"""What the CRM holds, as last synced. For the built-in CRM these rows are the CRM itself."""

from datetime import datetime
from typing import Any, Self, TypeVar
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models.functions import Upper
from django.db.models.lookups import IContains
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from crm_sync.writes import DEAL_FIELDS, DealField

R = TypeVar("R", bound=models.Model)

AMOUNT_LIMIT = 10**15


def configured_crm() -> str:
    return settings.CRM.crm


def new_id() -> str:
    return uuid4().hex[:12]


class RecordQuerySet(models.QuerySet[R]):
    def current(self) -> Self:
        """Records that still exist, in the CRM that is configured now."""
        return self.filter(crm=configured_crm(), archived=False)


class Record(models.Model):
    crm = models.CharField(max_length=20, default=configured_crm, editable=False)
    external_id = models.CharField(max_length=255, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=255)
    archived = models.BooleanField(default=False, editable=False)

    objects = RecordQuerySet.as_manager()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["crm", "external_id"], name="one_%(class)s_per_id")]

    def __str__(self) -> str:
        return self.name


class Person(Record):
    email = models.EmailField(_("e-mail address"), blank=True, db_index=True)

    class Meta(Record.Meta):
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()
        super().save(*args, **kwargs)


class Owner(Person):
    """A person on the team, whom a task or a deal can belong to."""

    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)


class OwnerAlias(models.Model):
    """A seller whose address, or name, the CRM does not know, and an admin's answer once there is one."""

    seller = models.CharField(max_length=255, unique=True, help_text="In lower case")
    name = models.CharField(max_length=255, blank=True)
    owner = models.ForeignKey(Owner, null=True, blank=True, on_delete=models.CASCADE, related_name="aliases")

    def __str__(self) -> str:
        return self.seller


class Company(Record):
    pass


class Contact(Person):
    company = models.ForeignKey(
        Company, null=True, blank=True, on_delete=models.PROTECT, related_name="contacts"
    )

    class Meta(Person.Meta):
        # SQLite would otherwise look for several addresses among all of a CRM's contacts.
        indexes = [models.Index(fields=["crm", "email"])]


class Pipeline(Record):
    pass


class Stage(Record):
    pipeline = models.ForeignKey(Pipeline, on_delete=models.PROTECT, related_name="stages")
    position = models.IntegerField(default=0)
    closes = models.BooleanField(default=False, help_text="The deal is won or lost")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["pipeline", "external_id"], name="one_stage_per_id")]


class Deal(Record):
    stage = models.ForeignKey(Stage, null=True, on_delete=models.PROTECT, related_name="deals")
    amount = models.DecimalField(_("amount"), max_digits=17, decimal_places=2, null=True, blank=True)
    currency = models.CharField(_("currency"), max_length=3, blank=True)
    close_date = models.DateField(_("close date"), null=True, blank=True)
    next_step = models.TextField(_("next step"), blank=True)
    owner = models.ForeignKey(Owner, null=True, blank=True, on_delete=models.PROTECT, related_name="deals")
    company = models.ForeignKey(
        Company, null=True, blank=True, on_delete=models.PROTECT, related_name="deals"
    )
    contacts = models.ManyToManyField(Contact, blank=True, related_name="deals")
    changes = models.JSONField(default=dict, editable=False, help_text="For each field, when it last changed")

    class Meta(Record.Meta):
        indexes = [models.Index(fields=["external_id"]), models.Index(Upper("name"), name="deals_by_name")]

    @classmethod
    def name_contains(cls, word: str) -> models.Q:
        """For rows that have a `deal`. Given a join, PostgreSQL reads every deal, however few the rows."""
        name = cls.objects.filter(pk=models.OuterRef("deal")).values("name")
        return models.Q(IContains(models.Subquery(name), word))

    @property
    def is_closed(self) -> bool:
        return bool(self.stage and self.stage.closes)

    def stages(self) -> list[Stage]:
        return list(Stage.objects.current().filter(pipeline=self.stage.pipeline_id)) if self.stage else []

    def value_of(self, field: DealField) -> str | None:
        """A stage's name, a plain decimal, an ISO date or text; None where the field is empty."""
        if field == "amount":
            return None if self.amount is None else f"{self.amount.normalize():f}"
        return str(getattr(self, field) or "") or None

    def changed_at(self, field: DealField) -> datetime | None:
        return datetime.fromisoformat(self.changes[field]) if field in self.changes else None

    def values(self) -> dict[DealField, str | None]:
        return {field: self.value_of(field) for field in DEAL_FIELDS}

    def note_changes(self, before: dict[DealField, str | None]) -> list[DealField]:
        """Stamp the fields that differ from `before`, and name them."""
        changed = [field for field in DEAL_FIELDS if self.value_of(field) != before[field]]
        self.changes |= dict.fromkeys(changed, timezone.now().isoformat())
        return changed
