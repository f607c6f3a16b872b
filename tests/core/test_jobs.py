import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from core import jobs
from core.jobs.kinds import KINDS
from core.jobs.leases import Lease, LeaseLost
from core.models import Hold, Job
from core.values import phrase

pytestmark = pytest.mark.django_db

WHY = phrase("Because.")


@pytest.fixture
def declare():
    yield lambda handler, **options: jobs.job("sample", queue="background", **options)(handler)
    KINDS.pop("sample")


def raising(error):
    def handler(lease):
        raise error

    return handler


def time_passes():
    Job.objects.update(run_at=timezone.now())


def seconds_until_next():
    return (Job.objects.get().run_at - timezone.now()).total_seconds()


def test_a_job_asked_for_twice_runs_once_and_leaves_no_row(declare):
    seen = []
    declare(lambda lease: seen.append(lease.subject))
    jobs.enqueue("sample", 7)
    jobs.enqueue("sample", 7)
    jobs.run_due()
    assert seen == ["7"]
    assert not Job.objects.exists()


def test_a_job_asked_for_while_running_runs_again(declare):
    seen = []

    def handler(lease):
        seen.append(lease.subject)
        if len(seen) == 1:
            jobs.enqueue("sample", 7)

    declare(handler)
    jobs.enqueue("sample", 7)
    jobs.run_due()
    assert seen == ["7", "7"]


def test_a_rolled_back_transaction_leaves_no_job(declare):
    declare(lambda lease: None)
    with transaction.atomic():
        jobs.enqueue("sample")
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_live_work_goes_before_an_older_backlog(declare):
    seen = []
    declare(lambda lease: seen.append(lease.subject))
    jobs.enqueue("sample", "old", priority=Job.Priority.BACKLOG)
    jobs.enqueue("sample", "new")
    jobs.run_due()
    assert seen == ["new", "old"]


def test_retries_back_off_then_leave_a_dead_letter_that_can_be_replayed(declare):
    dead = []
    declare(raising(jobs.Retry(WHY)), max_attempts=3, on_dead=lambda *letter: dead.append(letter))
    jobs.enqueue("sample", 7)
    for longest in (2, 4):
        jobs.run_due()
        assert 0 < seconds_until_next() <= longest
        time_passes()
    jobs.run_due()
    assert dead == [("7", WHY)]
    assert Job.objects.get().dead

    declare(lambda lease: None)
    jobs.enqueue("sample", 7)
    jobs.run_due()
    assert not Job.objects.exists()


def test_a_retry_waits_as_long_as_it_was_told(declare):
    declare(raising(jobs.Retry(WHY, after=900)))
    jobs.enqueue("sample")
    jobs.run_due()
    assert seconds_until_next() > 800


def test_a_crash_is_not_retried_and_its_message_is_not_kept(declare):
    declare(raising(KeyError("words from a call")))
    jobs.enqueue("sample")
    jobs.run_due()
    job = Job.objects.get()
    assert job.dead
    assert job.error["params"] == {"error": "KeyError"}


def test_a_halt_holds_every_job_of_the_kind_until_released(declare, admin):
    declare(raising(jobs.Halt(WHY)))
    for subject in range(3):
        jobs.enqueue("sample", subject)
    jobs.run_due()
    assert Hold.objects.get().kind == "sample"
    assert list(Job.objects.values_list("attempts", "dead")) == [(0, False)] * 3

    declare(lambda lease: None)
    jobs.release("sample", actor=admin)
    jobs.run_due()
    assert not Job.objects.exists()


def test_an_expired_lease_passes_to_another_worker_and_fences_the_first(declare):
    declare(lambda lease: None)
    jobs.enqueue("sample")
    first = Lease.claim("background")
    assert Lease.claim("background") is None
    time_passes()
    assert Lease.claim("background").job.attempts == 2
    with pytest.raises(LeaseLost), first.atomic():
        pass


def test_a_job_that_keeps_killing_its_worker_becomes_a_dead_letter(declare):
    declare(lambda lease: pytest.fail("ran"), max_attempts=2)
    jobs.enqueue("sample")
    for _ in range(2):
        Lease.claim("background")
        time_passes()
    jobs.run_due()
    assert "worker stopped" in Job.objects.get(dead=True).error["template"]


def test_a_periodic_job_comes_back_even_after_failing(declare):
    declare(raising(jobs.GiveUp(WHY)), every=timedelta(hours=1))
    jobs.enqueue("sample")
    jobs.run_due()
    assert not Job.objects.get().dead
    assert seconds_until_next() > 3000


@pytest.mark.django_db(transaction=True)
def test_racing_workers_each_take_different_jobs(declare):
    seen = []
    declare(lambda lease: seen.append(int(lease.subject)))
    for subject in range(40):
        jobs.enqueue("sample", subject)

    def work():
        jobs.run_due()
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(seen) == list(range(40))
