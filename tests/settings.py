"""The real settings, cut off from the developer's own model, CRM, mail server and data."""

import atexit
import os
import shutil
import tempfile

from core.environment import Environment

ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgresql"

Environment.model_config["env_file"] = None
for name in list(os.environ):
    if name.startswith(("COUNTERSIGN_", "OPENAI_", "ANTHROPIC_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
        del os.environ[name]

os.environ["COUNTERSIGN_DATA_DIR"] = tempfile.mkdtemp(prefix="countersign-tests-")
os.environ["COUNTERSIGN_TIME_ZONE"] = "UTC"
atexit.register(shutil.rmtree, os.environ["COUNTERSIGN_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

if ON_POSTGRES:
    import dj_database_url

    from benchmarks.servers import Postgres

    _server = Postgres(durable=False).__enter__()
    atexit.register(_server.__exit__)
    DATABASES["default"] = dj_database_url.parse(_server.url())
else:
    # A file, so that threads and other processes share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "tests.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
UNDO_SECONDS = 0
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client scans every static file.
