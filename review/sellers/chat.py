"""Slack's and Feishu's incoming webhooks. A call's words never reach them as markup."""

import base64
import hmac
import time
from html import escape

import httpx2
from django.conf import settings
from django.utils.translation import get_language

from core.text import storable
from core.values import phrase
from crm_sync.errors import NotTaken, Refused
from crm_sync.http import answer_to, error_body, retry_after
from review.models import ChatHook
from review.sellers.wording import Note

FEISHU_RATE_LIMIT = 11232
LONGEST_REASON = 200


def send(hook: ChatHook, note: Note) -> None:
    """Raises a `RemoteError` that says what is known of the message."""
    system = hook.get_service_display()
    is_slack = hook.service == ChatHook.Service.SLACK
    body = _for_slack(note) if is_slack else _for_feishu(note, hook.secret)
    with httpx2.Client(timeout=settings.CRM.crm_timeout_seconds) as client:
        response = answer_to(system, client, "POST", hook.url, json=body)
    # Slack says "ok" or a word for its error. Feishu gives a code, and HTTP 200 with most of its errors.
    answer = {} if is_slack else error_body(response)
    if response.status_code == 429 or answer.get("code") == FEISHU_RATE_LIMIT:
        reason = phrase("The rate limit of %(system)s has been reached.", system=system)
        raise NotTaken(reason, retry_after(response, 60))
    if not (response.is_success and (response.text == "ok" if is_slack else answer.get("code") == 0)):
        said = storable(str(answer.get("msg") or response.text)).strip()[:LONGEST_REASON]
        why = f"HTTP {response.status_code}" if not said or "<" in said else said
        raise Refused(phrase("%(system)s refused: %(reason)s", system=system, reason=why))


def _for_slack(note: Note) -> dict[str, object]:
    """`text` is what a notification shows. It and the link are markup, in which & < > are control codes."""
    words = {"type": "plain_text", "text": "\n".join([note.subject, *note.lines]), "emoji": False}
    link = f"<{escape(note.link, quote=False)}|{escape(note.invitation, quote=False)}>"
    return {
        "text": escape(note.subject, quote=False),
        "blocks": [
            {"type": "section", "text": words},
            {"type": "section", "text": {"type": "mrkdwn", "text": link, "verbatim": True}},
        ],
        "unfurl_links": False,
    }


def _for_feishu(note: Note, secret: str) -> dict[str, object]:
    """Rich text, because a plain text message would obey an <at> in a call's title."""
    paragraphs = [[{"tag": "text", "text": line}] for line in note.lines]
    paragraphs.append([{"tag": "a", "text": note.invitation, "href": note.link}])
    locale = "zh_cn" if get_language().startswith("zh") else "en_us"
    body: dict[str, object] = {
        "msg_type": "post",
        "content": {"post": {locale: {"title": note.subject, "content": paragraphs}}},
    }
    if secret:
        timestamp = str(int(time.time()))
        signature = hmac.digest(f"{timestamp}\n{secret}".encode(), b"", "sha256")  # All key, and no message.
        body |= {"timestamp": timestamp, "sign": base64.b64encode(signature).decode()}
    return body
