import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from core.jobs import lulls


@contextmanager
def answering(path):
    """A job that wants to go on while a request for this path is being answered."""
    begun, finish = threading.Event(), threading.Event()
    watched = lulls.Lulls(lambda environ, start_response: (begun.set(), finish.wait()))
    with ThreadPoolExecutor(2) as threads:
        threads.submit(watched, {"PATH_INFO": path}, None)
        begun.wait()
        try:
            yield threads.submit(watched.wait)
        finally:
            finish.set()


def test_a_job_waits_for_a_page_but_not_for_the_api(monkeypatch):
    monkeypatch.setattr(lulls, "LONGEST_WAIT_SECONDS", 60)
    with answering("/queue/") as job:
        assert wait([job], timeout=0.1).not_done
    job.result()
    with answering("/api/v1/calls") as job:
        job.result(timeout=30)


def test_pages_that_never_stop_do_not_stop_the_jobs(monkeypatch):
    monkeypatch.setattr(lulls, "LONGEST_WAIT_SECONDS", 0.05)
    with answering("/queue/") as job:
        job.result(timeout=30)
