"""Changes to policy. Each makes a new version, which later decisions name."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from core import audit
from core.access import require
from core.errors import Conflict, Invalid
from core.i18n import term
from core.models import Role, User
from core.values import phrase
from extraction.models import ExtractionOptions
from review.kinds.base import ACTION_KINDS
from review.kinds.modes import MODES
from review.models import Policy, ReviewOptions
from review.sellers import waiting


@transaction.atomic
def set_policy(
    action_type: str,
    *,
    actor: User | None,
    version: int | None = None,
    confirms_pipeline: bool = True,
    **changes: Any,
) -> Policy:
    """Saving `auto` vouches for the pipeline version now in use. Without an actor, the system changed it.

    `version` is the one that the admin saw, if they must not replace any other.
    """
    if actor:
        require(actor, Role.ADMIN)
    kind = ACTION_KINDS[action_type]
    policy = Policy.objects.select_for_update().filter(pk=action_type).first() or Policy(pk=action_type)
    if version not in {None, policy.version}:
        raise Conflict(phrase("This policy has changed since you opened it. Reload the page to see how."))
    for name, value in changes.items():
        setattr(policy, name, value)
    if policy.mode not in kind.modes:
        raise Invalid(phrase("The mode must be one of: %(modes)s.", modes=", ".join(kind.modes)))
    if policy.sellers_decide and kind.sellers_decide is None:
        raise Invalid(phrase("This type of action comes from no call, so no seller can decide it."))
    try:
        policy.full_clean()
    except ValidationError as error:
        name, problems = next(iter(error.message_dict.items()))
        raise Invalid(
            phrase("Mend this field: %(name)s. %(problem)s", name=name, problem=problems[0])
        ) from error

    if policy.mode != "auto" or not kind.from_pipeline:
        policy.pipeline_version = ""
    elif confirms_pipeline:
        policy.pipeline_version = ExtractionOptions.load().pipeline().version
    policy.version += 1
    policy._history_user = actor  # type: ignore[attr-defined]
    policy.save()
    summary = phrase(
        "Saved policy “%(type)s” v%(version)s: %(mode)s, threshold %(threshold)s",
        type=term(kind.label),
        version=policy.version,
        mode=term(MODES[policy.mode].label),
        threshold=f"{policy.threshold:.2f}",
    )
    waiting.release_due()
    audit.record("policy.changed", summary, actor=actor, subject=policy)
    return policy


@transaction.atomic
def set_automatic(enabled: bool, *, actor: User) -> None:
    """The switch over all automatic approval. Each type's own policy is kept."""
    require(actor, Role.ADMIN)
    options, _ = ReviewOptions.objects.update_or_create(pk=1, defaults={"automatic": enabled})
    summary = (
        phrase("Switched automatic approval on") if enabled else phrase("Switched automatic approval off")
    )
    audit.record("policy.switched", summary, actor=actor, subject=options)


@transaction.atomic
def set_review_options(*, actor: User, **changes: Any) -> None:
    require(actor, Role.ADMIN)
    options, _ = ReviewOptions.objects.update_or_create(pk=1, defaults=changes)
    audit.record("policy.options_changed", phrase("Changed the review options"), actor=actor, subject=options)
