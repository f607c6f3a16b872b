"""A real BottleCRM on loopback, kept under `.live/` or in `$LIVE_CRM_HOME`. The first start takes 3 minutes.

`python -m tests.live.local_crm` sets it up and serves it until Ctrl-C.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from tests.processes import eventually

HOME = Path(os.environ.get("LIVE_CRM_HOME") or Path(__file__).parents[2] / ".live" / "bottlecrm")
PYTHON = HOME / "env" / "bin" / "python"
RELEASE = "django-crm==1.35.0"
SELLERS = ("maya@vendor.example", "li.na@vendor.example")

SETTINGS = """
import os
from crm.settings import *

OPTIONS = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA synchronous=OFF"}
ENGINE = "django.db.backends.sqlite3"
DATABASES = {"default": {"ENGINE": ENGINE, "NAME": os.environ["DB"], "OPTIONS": OPTIONS}}
CELERY_BROKER_URL = "memory://"
CELERY_RESULT_BACKEND = "cache+memory://"
"""

SEED = f"""
from common.models import Org, PersonalAccessToken, Profile, User

org = Org.objects.create(name="Vendor")
for email in {SELLERS}:
    user = User.objects.create(email=email, is_active=True)
    profile = Profile.objects.create(user=user, org=org, role="ADMIN", is_active=True)
print(PersonalAccessToken.generate(profile, "Countersign")[0])
"""


def install():
    """Whether BottleCRM is there. It needs Python 3.12, from PATH or through micromamba."""
    if not PYTHON.exists():
        if python := next(filter(_runs, ["python3.13", "python3.12"]), None):
            subprocess.run([python, "-m", "venv", HOME / "env"], check=True)
        elif shutil.which("micromamba"):
            create = ["micromamba", "create", "-y", "-p", HOME / "env", "-c", "conda-forge", "python=3.12"]
            subprocess.run([*create, "pip"], check=True)
        else:
            return False
    if not (HOME / "empty.sqlite3").exists():
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", RELEASE], check=True)
        (HOME / "live_settings.py").write_text(SETTINGS)
        subprocess.run(**_django(HOME / "migrating.sqlite3", "migrate", "--verbosity=0"), check=True)
        (HOME / "migrating.sqlite3").rename(HOME / "empty.sqlite3")
    return True


@contextmanager
def serving():
    """Runs a server with an empty organisation, and yields its address and an admin's token."""
    with tempfile.TemporaryDirectory() as folder, (HOME / "server.log").open("w") as log:
        database = shutil.copy(HOME / "empty.sqlite3", folder)
        seeded = subprocess.run(**_django(database, "shell", "-c", SEED), check=True, stdout=subprocess.PIPE)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            host = f"127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen(
            **_django(database, "runserver", host, "--noreload"), stdout=log, stderr=log
        ) as server:
            try:
                eventually(lambda: _answers(f"http://{host}/api/"))
                yield f"http://{host}", seeded.stdout.decode().split()[-1]
            finally:
                server.terminate()


def _runs(program):
    """pyenv puts every version's name on PATH, whether or not that version is selected."""
    return shutil.which(program) and subprocess.run([program, "-V"], capture_output=True).returncode == 0


def _django(database, *arguments):
    variables = {"DB": str(database), "PYTHONPATH": str(HOME), "DJANGO_SETTINGS_MODULE": "live_settings"}
    return {"args": [PYTHON, "-m", "django", *arguments], "cwd": HOME, "env": os.environ | variables}


def _answers(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(url, trust_env=False)


if __name__ == "__main__":
    if not install():
        raise SystemExit("BottleCRM needs Python 3.12 or newer, or micromamba to install it.")
    with serving() as (url, token), suppress(KeyboardInterrupt):
        print(
            f"COUNTERSIGN_CRM=bottlecrm\nCOUNTERSIGN_CRM_URL={url}\nCOUNTERSIGN_CRM_TOKEN={token}", flush=True
        )
        while True:
            time.sleep(3600)
