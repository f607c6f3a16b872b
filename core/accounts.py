"""Changes to users and their tokens. Without an actor, the change came from the command line."""

import secrets

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from core import audit
from core.access import require
from core.errors import Conflict, Invalid
from core.i18n import term
from core.models import ApiToken, Role, User
from core.values import phrase


@transaction.atomic
def add_user(name: str, *, role: Role, actor: User | None, **details: str) -> tuple[User, str]:
    """The new user and their generated password. `details` are their address, names and team."""
    if actor:
        require(actor, Role.ADMIN)
    password = secrets.token_urlsafe(12)
    user = User(username=name, role=role, **details)
    user.set_password(password)
    _save(user)
    summary = phrase("Added the user %(name)s as %(role)s", name=name, role=term(Role(role).label))
    audit.record("user.added", summary, actor=actor, subject=user)
    return user, password


@transaction.atomic
def change_user(user: User, *, actor: User, **changes: str) -> None:
    """Change a user's role, name, address or team. What is not named keeps its value."""
    user = _lock(user, actor, stays_admin=changes.get("role", Role.ADMIN) == Role.ADMIN)
    changed = {name for name, value in changes.items() if getattr(user, name) != value}
    if not changed:
        return
    for name in changed:
        setattr(user, name, changes[name])
    _save(user)
    if "role" in changed:
        role = term(Role(user.role).label)
        summary = phrase("Changed the role of %(name)s to %(role)s", name=user.username, role=role)
        audit.record("user.role_changed", summary, actor=actor, subject=user)
    if changed - {"role"}:
        summary = phrase("Changed the name, address or team of %(name)s", name=user.username)
        audit.record("user.changed", summary, actor=actor, subject=user)


@transaction.atomic
def set_active(user: User, active: bool, *, actor: User) -> None:
    """Deactivating ends a user's access and revokes their tokens. Their decisions keep their name."""
    user = _lock(user, actor, stays_admin=active)
    if user.is_active == active:
        return
    user.is_active = active
    user.save(update_fields=["is_active"])
    if active:
        summary = phrase("Reactivated %(name)s", name=user.username)
        audit.record("user.reactivated", summary, actor=actor, subject=user)
        return
    for token in user.tokens.filter(revoked_at=None):
        revoke_token(token, actor=actor)
    summary = phrase("Deactivated %(name)s", name=user.username)
    audit.record("user.deactivated", summary, actor=actor, subject=user)


@transaction.atomic
def set_preferences(*, language: str, time_zone: str, wants_digest: bool, actor: User) -> None:
    actor.language, actor.time_zone, actor.wants_digest = language, time_zone, wants_digest
    actor.save(update_fields=["language", "time_zone", "wants_digest"])
    audit.record("user.preferences_set", phrase("Changed their preferences"), actor=actor, subject=actor)


@transaction.atomic
def change_password(password: str, *, actor: User) -> None:
    actor.set_password(password)
    actor.save(update_fields=["password"])
    audit.record("user.password_changed", phrase("Changed their password"), actor=actor, subject=actor)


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
def issue_token(user: User, name: str, kind: str = ApiToken.Kind.FULL, *, actor: User | None) -> str:
    if actor:
        require(actor, Role.ADMIN)
    secret = f"cs_{secrets.token_urlsafe(32)}"
    token = ApiToken.objects.create(user=user, name=name, kind=kind, digest=ApiToken.digest_of(secret))
    summary = phrase("Issued the token %(token)s to %(name)s", token=name, name=user.username)
    audit.record("token.issued", summary, actor=actor, subject=token)
    return secret


@transaction.atomic
def revoke_token(token: ApiToken, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        summary = phrase("Revoked the token %(token)s of %(name)s", token=token, name=token.user.username)
        audit.record("token.revoked", summary, actor=actor, subject=token)


def _lock(user: User, actor: User, *, stays_admin: bool) -> User:
    """The user as they are now. All admins are locked, so that the last two cannot remove each other."""
    require(actor, Role.ADMIN)
    users = User.objects.select_for_update(no_key=True).order_by("pk")
    if list(users.filter(role=Role.ADMIN, is_active=True)) == [user] and not stays_admin:
        raise Conflict(phrase("%(name)s is the only admin. Make someone else an admin first.", name=user))
    return users.get(pk=user.pk)


def teams() -> list[str]:
    """A team lasts as long as somebody is in it."""
    return list(User.objects.exclude(team="").order_by("team").values_list("team", flat=True).distinct())


def _save(user: User) -> None:
    user.team = " ".join(user.team.split())
    colleague = User.objects.filter(team__iexact=user.team).exclude(pk=user.pk).first()
    user.team = colleague.team if colleague else user.team
    try:
        user.full_clean()
    except ValidationError as error:
        raise Invalid(phrase("%(problem)s", problem=" ".join(error.messages))) from error
    user.save()
