"""E-mail: it cannot be looked up or taken back, so each failure must say whether the server took it."""

import smtplib
from contextlib import suppress
from email.utils import parseaddr

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.core.validators import validate_email
from django.utils.translation import gettext_noop

from core.mail import eml_path, is_kept_in_files
from core.values import phrase
from crm_sync.connectors.records import Check
from crm_sync.errors import NotTaken, Refused, RemoteError, Unanswered
from crm_sync.writes import Email

NAME = gettext_noop("Mail")


def message_id(key: str) -> str:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return f"<{key}@{domain.encode('idna').decode()}>"


def send(write: Email, key: str) -> None:
    message = EmailMessage(
        subject=" ".join(write.subject.split()),
        body=write.body,
        to=[_one_address(write.to)],
        reply_to=[_one_address(write.reply_to)] if write.reply_to else None,
        headers={"Message-ID": message_id(key)},
    )
    connection = _open()
    try:
        connection.send_messages([message])
    except smtplib.SMTPRecipientsRefused as error:
        raise _answer(*next(iter(error.recipients.values()))) from None
    except smtplib.SMTPResponseException as error:
        raise _answer(error.smtp_code, error.smtp_error) from None
    except OSError:
        raise Unanswered(phrase("The mail server stopped answering during the message.")) from None
    finally:
        _close(connection)


def forget(key: str) -> None:
    eml_path(message_id(key)).unlink(missing_ok=True)


def check() -> Check:
    if is_kept_in_files():
        detail = phrase(
            "Messages are saved as files in %(folder)s. Set EMAIL_URL to send them.",
            folder=settings.DATA_DIR / "mail",
        )
        return Check(name=NAME, ok=True, detail=detail)
    try:
        _close(_open())
    except RemoteError as error:
        return Check(name=NAME, ok=False, detail=error.reason)
    return Check(name=NAME, ok=True, detail=phrase("The mail server accepts the connection."))


def _open() -> BaseEmailBackend:
    connection: BaseEmailBackend = get_connection()
    try:
        connection.open()
    except smtplib.SMTPResponseException as error:
        raise _answer(error.smtp_code, error.smtp_error) from None
    except smtplib.SMTPNotSupportedError as error:
        raise Refused(phrase("The mail server refused: %(reason)s", reason=error)) from None
    except OSError:
        raise NotTaken(phrase("The mail server cannot be reached.")) from None
    return connection


def _close(connection: BaseEmailBackend) -> None:
    with suppress(OSError):  # A failed goodbye does not unsend the message.
        connection.close()


def _answer(code: int, words: bytes | str) -> RemoteError:
    if 400 <= code < 500:
        return NotTaken(phrase("The mail server asked to try later (%(code)s).", code=code))
    reason = words.decode(errors="replace") if isinstance(words, bytes) else words
    return Refused(phrase("The mail server refused: %(reason)s", reason=f"{code} {reason}"))


def _one_address(address: str) -> str:
    try:
        validate_email(address)
    except ValidationError:
        raise Refused(phrase("%(address)s is not an e-mail address.", address=address)) from None
    return address
