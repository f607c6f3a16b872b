"""An automatic type goes back to review when its spot checks show that it errs too often."""

from django.conf import settings
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import translation

from core import audit, jobs, links, mail
from core.i18n import say, term
from core.models import AuditEvent, Hold, Role, User
from core.values import phrase
from evaluation.measures.thresholds import Evidence
from evaluation.models import Sample
from evaluation.samples.collecting import on_sample
from review import policies
from review.kinds.base import ACTION_KINDS
from review.models import Policy

SUSPENDED = "policy.suspended"
TELL_ADMIN = "tell-admin-of-suspension"


@on_sample
def suspend_if_condemned(sample: Sample) -> None:
    if not (sample.is_spot_check and sample.is_clean and sample.outcome in Sample.ERRORS):
        return
    policy = Policy.objects.select_for_update().filter(pk=sample.action_type, mode="auto").first()
    if policy is None or not (evidence := _spot_checks(policy)).condemns(policy.target_error):
        return
    policies.set_policy(policy.action_type, actor=None, mode="review")
    summary = phrase(
        "Automatic approval of “%(type)s” has suspended itself: "
        "%(wrong)s of %(reviewed)s spot checks were wrong.",
        type=term(ACTION_KINDS[policy.action_type].label),
        wrong=evidence.wrong,
        reviewed=evidence.reviewed,
    )
    audit.record(SUSPENDED, summary, actor=None, subject=policy)
    Hold.objects.update_or_create(kind=f"notice-{policy.pk}", defaults={"reason": summary.model_dump()})
    event = AuditEvent.objects.filter(kind=SUSPENDED, subject=audit.reference(policy)).latest("pk")
    for admin in User.objects.filter(role=Role.ADMIN, is_active=True).exclude(email=""):
        jobs.enqueue(TELL_ADMIN, f"{event.pk} {admin.pk}")


def tell_admin(lease: jobs.Lease) -> None:
    event_id, admin_id = lease.subject.split()
    event, admin = AuditEvent.objects.get(pk=event_id), User.objects.get(pk=admin_id)
    with translation.override(admin.language or settings.LANGUAGE_CODE):
        subject = translation.gettext("Countersign has suspended an automatic approval")
        body = f"{say(event.summary)}\n\n{links.absolute(reverse('policy'))}\n"
    mail.send_from_job(admin.email, subject, body)


def _spot_checks(policy: Policy) -> Evidence:
    """Since the last suspension: an admin who switched it on again has weighed the earlier ones."""
    checks = Sample.objects.unbiased(policy.action_type, policy.pipeline_version).filter(
        is_spot_check=True, is_clean=True, confidence__gte=policy.threshold
    )
    if (
        last := AuditEvent.objects.filter(kind=SUSPENDED, subject=audit.reference(policy))
        .order_by("pk")
        .last()
    ):
        checks = checks.filter(created_at__gt=last.created_at)
    counts = checks.exclude(outcome=Sample.Outcome.MOOT).aggregate(
        reviewed=Count("pk"), wrong=Count("pk", filter=Q(outcome__in=Sample.ERRORS))
    )
    return Evidence(policy.threshold, **counts)
