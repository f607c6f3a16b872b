"""The drill's short form, on the CRM that gives the least help."""

import json
import subprocess
import sys
from pathlib import Path


def drill(*arguments):
    command = [sys.executable, "-m", "benchmarks.drill", "--crm=bottlecrm", "--sqlite", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_nothing_is_lost_duplicated_or_overwritten():
    status, tally = drill("--writes=60")
    assert (status, tally["approved"], tally["human_edits"]) == (0, 60, 6), tally
    assert {"SIGKILL", "reply dropped", "5xx after commit", "late", "429"} <= tally["faults"].keys()


def test_it_fails_without_the_look_up():
    status, tally = drill("--writes=40", "--no-look-up")
    assert (status, tally["duplicated"] > 0) == (1, True), tally
