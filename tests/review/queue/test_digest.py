import socket
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from core import jobs
from review.queue import digest
from tests.core.factories import UserFactory
from tests.review.queue.calls import promises


@pytest.fixture
def round_at(monkeypatch, mailoutbox):
    """`round_at(day, hour)` runs the digest then, in UTC, and returns whom it wrote to."""

    def run(day, hour):
        mailoutbox.clear()
        monkeypatch.setattr(timezone, "now", lambda: datetime(2031, 3, day, hour, tzinfo=UTC))
        digest.send_due()
        return [message.to[0] for message in mailoutbox]

    return run


def subscriber(name, **options):
    return UserFactory(username=name, email=f"{name}@vendor.example", **{"wants_digest": True} | options)


def test_each_subscriber_hears_once_a_day_in_their_own_morning(propose, round_at):
    promises(propose, "deck")
    subscriber("lin", time_zone="Asia/Shanghai")
    subscriber("dana")
    subscriber("quiet", wants_digest=False)
    subscriber("gone", is_active=False)
    assert round_at(10, 1) == ["lin@vendor.example"]
    assert round_at(10, 9) == ["dana@vendor.example"]
    assert round_at(10, 20) == []
    assert round_at(11, 0) == ["lin@vendor.example"]


def test_the_job_sends_counts_and_a_link_but_no_words_from_a_call(propose, mailoutbox, monkeypatch):
    promises(propose, "deck", "quote")
    subscriber("dana")
    monkeypatch.setattr(digest, "FROM_HOUR", 0)
    jobs.enqueue("send_digests")
    jobs.run_due()
    [message] = mailoutbox
    assert message.subject == "2 actions wait for review"
    assert "Create task: 2" in message.body
    assert "/queue/" in message.body
    assert "deck" not in message.body
    assert "Acme" not in message.body


def test_an_empty_queue_sends_nothing(db, round_at):
    subscriber("dana")
    assert round_at(10, 9) == []


def test_mail_that_could_not_be_handed_over_is_tried_again(propose, round_at, settings):
    promises(propose, "deck")
    subscriber("dana")
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        assert round_at(10, 9) == []
    settings.EMAIL_BACKEND = working
    assert round_at(10, 10) == ["dana@vendor.example"]
