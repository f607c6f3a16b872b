"""Calls, and what a model says of them, taken through the real pipeline."""

import itertools

from django.utils import timezone

from core import jobs
from extraction import intake
from extraction.call import Call

MAYA, TOM = "Maya Chen", "Tom Ruiz"
STAGES = ["Discovery", "Proposal", "Negotiation", "Closed Won", "Closed Lost"]
PROMISE = "I'll send the SOC 2 report tomorrow."

_numbers = itertools.count(1)


def call_json(*turns, **changes):
    """A call of today. A turn is `(speaker, text)`; without any, Maya makes one firm promise."""
    turns = turns or [
        (TOM, "Our auditors asked about your controls."),
        (MAYA, PROMISE),
        (TOM, "Great, thanks."),
    ]
    return {
        "id": f"call-{next(_numbers)}",
        "title": "Acme security review",
        "started_at": timezone.now().isoformat(),
        "participants": [
            {"name": MAYA, "side": "seller", "email": "maya@vendor.example"},
            {"name": TOM, "side": "buyer", "email": "tom@acme.example"},
        ],
        "opportunity": {
            "id": "opp-7",
            "name": "Acme renewal",
            "stage": "Discovery",
            "amount": "40000",
            "currency": "USD",
            "stages": STAGES,
        },
        "turns": [{"speaker": who, "text": text, "start": 10 * n} for n, (who, text) in enumerate(turns)],
    } | changes


def _proposed(action_type, quote, **fields):
    return {
        "action_type": action_type,
        "evidence": [quote],
        "reason": "It was said.",
        "confidence": 0.9,
    } | fields


def task(quote=PROMISE, title="Send the SOC 2 report", owner=MAYA, due_phrase="tomorrow", **changes):
    return _proposed("create_task", quote, title=title, owner=owner, due_phrase=due_phrase, **changes)


def deal_update(quote, field, value, **changes):
    return _proposed("update_opportunity", quote, field=field, value=value, **changes)


def follow_up(quote=PROMISE, recipient=TOM, subject="SOC 2 report", body=PROMISE, **changes):
    return _proposed("send_follow_up", quote, recipient=recipient, subject=subject, body=body, **changes)


def no_action(quote="Great, thanks.", **changes):
    return _proposed("no_action", quote, **changes)


def process(call, **options):
    """Submit a call, run every job, and return its transcript."""
    transcript = intake.submit(Call.model_validate(call), actor=None, **options).transcript
    jobs.run_due()
    transcript.refresh_from_db()
    return transcript
