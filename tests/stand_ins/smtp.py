"""A real SMTP server on loopback, which a test can make refuse, stall or hang up."""

import email
import email.policy

import pytest
from aiosmtpd.controller import Controller

from benchmarks.servers import free_port


class Inbox:
    def __init__(self):
        self.messages = []
        self.recipients = []
        self.refusals = []
        """Answers to the next recipients."""
        self.hangs_up = False
        """Takes the message, and never says so."""

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.recipients += envelope.rcpt_tos
        if self.hangs_up:
            server.transport.abort()
        return "250 OK"


@pytest.fixture
def smtp(settings):
    inbox = Inbox()
    controller = Controller(inbox, hostname="127.0.0.1", port=free_port(), server_hostname="mail.example")
    controller.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = controller.hostname, controller.port
    yield inbox
    controller.stop()
