"""Changes to the webhook that reaches a seller. Only admins make them: the server posts wherever it says."""

from django.db import transaction

from core import audit
from core.access import require
from core.models import Role, User
from core.values import phrase
from review.models import ChatHook


@transaction.atomic
def set_hook(seller: User, *, service: str, url: str, secret: str = "", actor: User) -> None:
    require(actor, Role.ADMIN)
    ChatHook.objects.update_or_create(
        seller=seller, defaults={"service": service, "url": url, "secret": secret}
    )
    summary = phrase("Set the chat webhook of %(name)s", name=seller.username)
    audit.record("user.chat_set", summary, actor=actor, subject=seller)


@transaction.atomic
def remove_hook(seller: User, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    if ChatHook.objects.filter(seller=seller).delete()[0]:
        summary = phrase("Removed the chat webhook of %(name)s", name=seller.username)
        audit.record("user.chat_removed", summary, actor=actor, subject=seller)
