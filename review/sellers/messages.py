"""The one message that each of a call's sellers gets: by e-mail, and in their chat if they have one."""

from django.conf import settings
from django.db.models.functions import Lower
from django.utils import translation

from core import jobs
from core.models import Role, User
from core.values import Phrase, phrase
from crm_sync import mail
from crm_sync.errors import NotTaken, RemoteError, Unanswered
from crm_sync.writes import Email
from extraction.models import Transcript
from review.access import may_see
from review.models import ChatHook, SellerMessage
from review.sellers import chat, waiting, wording

SEND = "tell_seller"

Channel, State = SellerMessage.Channel, SellerMessage.State


def request(transcript: Transcript) -> None:
    """Call it in the transaction that proposes the call's actions. Nobody is told twice."""
    addresses = transcript.seller_addresses
    if transcript.backlog or not addresses:
        return
    sellers = User.objects.filter(role=Role.SELLER, is_active=True).alias(lowered=Lower("email"))
    sellers = sellers.filter(lowered__in=addresses).exclude(
        pk__in=transcript.seller_messages.values("seller")
    )
    for seller in sellers.select_related("chat_hook"):
        for channel in list(Channel) if hasattr(seller, "chat_hook") else [Channel.EMAIL]:
            jobs.enqueue(SEND, transcript.seller_messages.create(seller=seller, channel=channel).pk)


def send(lease: jobs.Lease) -> None:
    """No channel can be asked what arrived, so a message that may have is never sent again."""
    rows = SellerMessage.objects.filter(pk=lease.subject)
    rows.filter(state=State.SENDING).update(state=State.UNKNOWN)
    if not rows.filter(state=State.WAITING).update(state=State.SENDING):
        return
    message = rows.select_related("seller", "transcript").get()
    try:
        with translation.override(message.seller.language or settings.LANGUAGE_CODE):
            _deliver(message)
    except NotTaken as error:
        rows.update(state=State.WAITING, error=error.reason.model_dump())
        raise jobs.Retry(error.reason, error.after) from None
    except Unanswered as error:
        rows.update(state=State.UNKNOWN, error=error.reason.model_dump())
    except RemoteError as error:
        raise jobs.GiveUp(error.reason) from None
    else:
        rows.update(state=State.SENT, error=None)


def give_up(subject: str, reason: Phrase) -> None:
    """If nobody else was reached, the reviewers get the call's actions now."""
    SellerMessage.objects.filter(pk=subject).update(state=State.FAILED, error=reason.model_dump())
    jobs.cancel(SEND, subject)
    waiting.release_due()


def forget(transcript: Transcript) -> None:
    for message in transcript.seller_messages.all():
        jobs.cancel(SEND, message.pk)
        mail.forget(message.key.hex)
    transcript.seller_messages.all().delete()


def _deliver(message: SellerMessage) -> None:
    seller = message.seller
    if not (seller.is_active and may_see(seller, message.transcript)):
        raise jobs.GiveUp(phrase("The call is no longer this seller's."))
    note = wording.about_call(message.transcript, seller)
    if message.channel == Channel.EMAIL:
        body = "\n".join([*note.lines, "", note.invitation, note.link])
        mail.send(Email(to=seller.email, subject=note.subject, body=body), message.key.hex)
    elif hook := ChatHook.objects.filter(seller=seller).first():
        chat.send(hook, note)
    else:
        raise jobs.GiveUp(phrase("The webhook was removed before the message was sent."))
