"""What is known before a call arrives: who is ours, what to leave alone, and whom a label stands for."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from core.models import Singleton
from extraction.models.calls import Transcript


class IntakeOptions(Singleton):
    domains = models.JSONField(default=list, help_text="The company's mail domains, in lower case")
    skip_internal = models.BooleanField(_("skip internal meetings"), default=True)
    excluded_hosts = models.JSONField(default=list, help_text="Addresses, in lower case")
    excluded_titles = models.JSONField(default=list, help_text="Words or phrases")
    only_hosts = models.JSONField(default=list, help_text="If any, services bring nobody else's calls")

    history = HistoricalRecords(excluded_fields=["excluded_titles"])

    def __str__(self) -> str:
        return "Intake options"


class KnownSpeaker(models.Model):
    """What a person said about a speaker's label. It is erased with the call on which they said it."""

    transcript = models.ForeignKey(Transcript, on_delete=models.PROTECT, related_name="known_speakers")
    label = models.CharField(max_length=200)
    spelling = models.CharField(max_length=200, help_text="The label, without case, spacing or script")
    host = models.CharField(max_length=254, blank=True, help_text="It holds on this host's calls")
    customer = models.CharField(max_length=50, blank=True, help_text="It holds here, as in company:7")

    name = models.CharField(max_length=200)
    side = models.CharField(max_length=10, blank=True)
    email = models.CharField(max_length=254, blank=True)

    class Meta:
        indexes = [models.Index(fields=["spelling", "host"]), models.Index(fields=["spelling", "customer"])]

    def __str__(self) -> str:
        return f"Known speaker {self.pk}"
