import hashlib

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords


class Role(models.TextChoices):
    """In rising order: each role may do all that the ones before it may."""

    SELLER = "seller", _("Seller")
    REVIEWER = "reviewer", _("Reviewer")
    MANAGER = "manager", _("Manager")
    ADMIN = "admin", _("Admin")


_RANKS = {role: rank for rank, role in enumerate(Role.values)}


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.REVIEWER)
    team = models.CharField(_("team"), max_length=100, blank=True)
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    wants_digest = models.BooleanField(_("e-mail me each day what is waiting"), default=False)

    history = HistoricalRecords(excluded_fields=["password", "last_login"])

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                condition=models.Q(role="seller"),
                name="one_seller_per_address",
                violation_error_message=_("Each seller needs an address of their own."),
            )
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def clean(self) -> None:
        """A seller's address decides which calls they see, so nobody shares it."""
        super().clean()
        sharing = User.objects.filter(email__iexact=self.email).exclude(pk=self.pk)
        if self.role != Role.SELLER:
            sharing = sharing.filter(role=Role.SELLER)
        elif not self.email:
            raise ValidationError(_("A seller needs an e-mail address. It decides which calls are theirs."))
        if other := self.email and sharing.first():
            raise ValidationError(_("%(name)s already has this address."), params={"name": other.username})

    @property
    def address(self) -> str:
        return self.email.lower()

    def has_role(self, role: Role) -> bool:
        return self.is_active and _RANKS[self.role] >= _RANKS[role]

    @property
    def is_reviewer(self) -> bool:
        return self.has_role(Role.REVIEWER)

    @property
    def is_manager(self) -> bool:
        return self.has_role(Role.MANAGER)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class ApiToken(models.Model):
    """Only a hash is kept: the token itself is shown once."""

    class Kind(models.TextChoices):
        FULL = "full", _("Everything that its user may do")
        SUBMIT = "submit", _("Only submit calls and conversations")
        METRICS = "metrics", _("Only read metrics")

    user = models.ForeignKey(User, on_delete=models.PROTECT, related_name="tokens")
    kind = models.CharField(_("allows"), max_length=10, choices=Kind, default=Kind.FULL)
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()
