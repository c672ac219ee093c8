"""The public data and reference values, which live beside the project and not in it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("CHOICELAB_SHARED", ROOT.parent / "shared"))


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{path} is missing; set CHOICELAB_SHARED to the folder of public data")
    return path
