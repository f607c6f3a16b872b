"""Calls that no model may see until a person asks: internal meetings, and those that an admin excluded."""

import re

from django.db.models import Q

from core.values import Phrase, phrase
from extraction.call import Call
from extraction.checks.spelling import fold
from extraction.models import IntakeOptions, Transcript

SEEN = Q(revisions__runs__isnull=False) | Q(revisions__answers__isnull=False)
"""A model has answered, so the call can no longer be called skipped."""

# Captions leave the odd cue without a name. Past this share, a stranger may be speaking.
MOST_UNATTRIBUTED = 0.1


def reason_for(transcript: Transcript, call: Call, options: IntakeOptions) -> Phrase | None:
    """`call` is unredacted: a secret term is just what an excluded title may hold."""
    if excluded := exclusion(transcript, call.title or transcript.title, options):
        return excluded
    if options.skip_internal and _is_internal(transcript, call):
        return phrase("Everyone on it is on our side.")
    return None


def exclusion(transcript: Transcript, title: str, options: IntakeOptions) -> Phrase | None:
    if transcript.seller_address in options.excluded_hosts:
        return phrase("Its host is excluded.")
    if any(_has_words(title, each) for each in options.excluded_titles):
        return phrase("Its title is excluded.")
    return None


def _has_words(title: str, words: str) -> bool:
    """There is no HR in Chrome, nor 1:1 in 11:15. Chinese has no spaces to go by."""
    wanted = fold(words).strip()
    before = "(?<![a-z0-9])" if re.match("[a-z0-9]", wanted) else ""
    after = "(?![a-z0-9])" if re.match("[a-z0-9]", wanted[-1:]) else ""
    return bool(re.search(before + r"[\s_-]+".join(map(re.escape, wanted.split())) + after, fold(title)))


def _is_internal(transcript: Transcript, call: Call) -> bool:
    """One seller alone is leaving a voicemail or dictating notes, which is no meeting."""
    speakers = transcript.speakers
    if len({each.name for each in speakers}) < 2 or any(each.side != "seller" for each in speakers):
        return False
    unattributed = sum(len(turn.text) for turn in call.turns if not turn.speaker)
    return unattributed <= MOST_UNATTRIBUTED * sum(len(turn.text) for turn in call.turns)
