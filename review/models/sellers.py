from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from extraction.models import Transcript


class ChatHook(models.Model):
    """The incoming webhook that reaches one seller. Its address is a secret."""

    class Service(models.TextChoices):
        SLACK = "slack", "Slack"
        FEISHU = "feishu", _("Feishu")

    seller = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="chat_hook"
    )
    service = models.CharField(max_length=10, choices=Service)
    url = models.CharField(max_length=500)
    secret = models.CharField(max_length=200, blank=True, help_text="Signs Feishu's messages")

    def __str__(self) -> str:
        return self.get_service_display()


class SellerMessage(models.Model):
    """The one message that a seller gets about a call, on one channel. Its words are not kept."""

    class Channel(models.TextChoices):
        EMAIL = "email", _("E-mail")
        CHAT = "chat", _("Chat")

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENDING = "sending", _("Sending")
        SENT = "sent", _("Sent")
        UNKNOWN = "unknown", _("May have arrived")
        FAILED = "failed", _("Failed")

    key = models.UUIDField(default=uuid4)
    transcript = models.ForeignKey(Transcript, on_delete=models.PROTECT, related_name="seller_messages")
    seller = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    channel = models.CharField(max_length=10, choices=Channel)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    error = models.JSONField(null=True, help_text="A Phrase")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["transcript", "seller", "channel"], name="one_message_per_call")
        ]

    def __str__(self) -> str:
        return f"Message {self.pk}"
