import base64
import secrets

from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from crm_sync.models.outbox import Delivery, DeliveryState


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Endpoint(models.Model):
    """Another system that is told of each completed write."""

    url = models.CharField(_("address"), max_length=2000, validators=[URLValidator(["https", "http"])])
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"Endpoint {self.pk}"


class Webhook(models.Model):
    """One write's message to one endpoint. Its body is made from the write, so it holds no text itself."""

    endpoint = models.ForeignKey(Endpoint, on_delete=models.CASCADE, related_name="webhooks")
    delivery = models.ForeignKey(Delivery, on_delete=models.PROTECT, related_name="webhooks")
    state = models.CharField(max_length=20, choices=DeliveryState, default=DeliveryState.WAITING)
    error = models.JSONField(null=True, help_text="A Phrase")

    class Meta:
        indexes = [models.Index(fields=["state", "endpoint"])]

    def __str__(self) -> str:
        return f"Webhook {self.pk}"
