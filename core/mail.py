import hashlib
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.core.mail import EmailMessage, send_mail
from django.core.mail.backends.base import BaseEmailBackend

from core import jobs
from core.values import phrase


class EmlFileBackend(BaseEmailBackend):
    """Until SMTP is set up, each message becomes a file that any mail program opens."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for each in email_messages:
            message = each.message()
            path = eml_path(message["Message-ID"])
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(message.as_bytes())
        return len(email_messages)


def send_from_job(address: str, subject: str, body: str) -> None:
    """A notice to one of our own users, which does no harm if it arrives twice."""
    try:
        send_mail(subject, body, None, [address])
    except OSError as error:
        raise jobs.Retry(phrase("The mail server did not take the message.")) from error


def is_kept_in_files() -> bool:
    return f"{__name__}.{EmlFileBackend.__name__}" == settings.EMAIL_BACKEND


def eml_path(message_id: str) -> Path:
    """Named by the id's own part, so that a repeat replaces its file and an erasure finds it."""
    unique_part = message_id.partition("@")[0]
    return settings.DATA_DIR / "mail" / f"{hashlib.sha256(unique_part.encode()).hexdigest()[:24]}.eml"
