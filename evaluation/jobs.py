from datetime import timedelta

from core import jobs
from core.values import Phrase
from evaluation import suspension, trials, usage
from evaluation.models import Trial

jobs.job(suspension.TELL_ADMIN, queue="background")(suspension.tell_admin)


def _stop_trial(subject: str, reason: Phrase) -> None:
    trials.stop(Trial.objects.get(results=int(subject)), reason)


@jobs.job(trials.SCORE_CALL, queue="extraction", on_dead=_stop_trial)
def score_call(lease: jobs.Lease) -> None:
    trials.score_call(lease.subject)


@jobs.job("tally-usage", queue="background", every=timedelta(minutes=1))
def tally_usage(lease: jobs.Lease) -> None:
    if usage.catch_up():
        raise jobs.Postpone(0)
