"""Makes `manage.py test` run pytest, in a process with the tests' own settings."""

import os
import subprocess
import sys


class PytestRunner:
    def __init__(self, failfast=False, **_):
        self.options = ["--exitfirst"] if failfast else []

    def run_tests(self, labels, **_):
        environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
        return subprocess.call(
            [sys.executable, "-m", "pytest", *self.options, *labels], env=environment
        )
