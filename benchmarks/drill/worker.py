"""A worker's process. Importing this sets Django up, so that a killed one is replaced by a mere fork."""

import multiprocessing
import os
from unittest.mock import patch

import django

from core.environment import Environment

Environment.model_config["env_file"] = None
django.setup()


def work(looks_up: bool) -> None:
    from core.jobs.worker import Worker

    if not looks_up:  # The product has no such switch.
        patch("crm_sync.delivery.protocol.Attempt._recover", return_value=None).start()
    with Worker(["delivery"]).running():
        if drill := multiprocessing.parent_process():
            drill.join()  # So that a drill which is itself killed leaves no worker behind.
        os._exit(0)
