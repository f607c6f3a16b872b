"""Changes to users and their tokens. Without an actor, the change came from the command line."""

import secrets

from django.core.exceptions import ValidationError
from django.db import transaction

from core import audit
from core.access import require
from core.errors import Invalid
from core.models import ApiToken, Role, User
from core.values import phrase


@transaction.atomic
def add_user(name: str, *, role: Role, email: str = "", actor: User | None) -> tuple[User, str]:
    """The new user and their generated password."""
    if actor:
        require(actor, Role.ADMIN)
    password = secrets.token_urlsafe(12)
    user = User(username=name, role=role, email=email)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise Invalid(phrase("%(problem)s", problem=" ".join(error.messages))) from error
    user.save()
    summary = phrase("Added the user %(name)s as %(role)s", name=name, role=role)
    audit.record("user.added", summary, actor=actor, subject=user)
    return user, password


@transaction.atomic
def reset_password(user: User, *, actor: User | None) -> str:
    if actor:
        require(actor, Role.ADMIN)
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save(update_fields=["password"])
    summary = phrase("Gave %(name)s a new password", name=user.username)
    audit.record("user.password_reset", summary, actor=actor, subject=user)
    return password


@transaction.atomic
def issue_token(user: User, name: str, *, actor: User | None) -> str:
    if actor:
        require(actor, Role.ADMIN)
    secret = f"cs_{secrets.token_urlsafe(32)}"
    token = ApiToken.objects.create(user=user, name=name, digest=ApiToken.digest_of(secret))
    summary = phrase("Issued the token %(token)s to %(name)s", token=name, name=user.username)
    audit.record("token.issued", summary, actor=actor, subject=token)
    return secret
