"""The real settings, on a data folder that is thrown away."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="choicelab-test-")
os.environ["CHOICELAB_DATA_DIR"] = _folder.name
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Playwright keeps an event loop running in the test thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from choicelab.settings import *  # noqa: E402, F403
from choicelab.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads meet SQLite's real locking.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
# Else every test client lists all static files first. The servers that tests start still do.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
