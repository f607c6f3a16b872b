from django.conf import settings
from django.db import models


class LastDigest(models.Model):
    """The last day, in the user's own time zone, whose daily e-mail has been seen to."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="last_digest"
    )
    day = models.DateField()

    def __str__(self) -> str:
        return f"Digest of {self.day}"
