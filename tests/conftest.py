from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone
from hypothesis import settings

# Each of these runs in one process, and they start first, so that no long one is left at the end.
# A process that runs browser tests starts a server and a browser, which its files then share.
LONGEST = {
    "researchers": (
        "browser/test_workbench.py",
        "browser/test_lottery.py",
        "browser/test_paradigms.py",
    ),
    "participants": ("browser/",),
    "faults": ("faults/",),
    "installing": ("test_project.py",),
}


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the slow checks at full size")


def pytest_configure(config):
    examples = 400 if config.getoption("--full") else 25
    settings.register_profile("seeded", max_examples=examples, derandomize=True, deadline=None)
    settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    def group(item):
        file = item.nodeid.removeprefix("tests/").partition("::")[0]
        return next((name for name, starts in LONGEST.items() if file.startswith(starts)), file)

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: group(item) not in LONGEST)


@pytest.fixture(scope="session")
def full(request):
    """Whether this is `scripts/validate`, which runs the slow checks at full size."""
    return request.config.getoption("--full")


@pytest.fixture
def travel(monkeypatch):
    """Sets the server's clock this many hours ahead."""
    now = timezone.now
    return lambda hours: monkeypatch.setattr(
        timezone, "now", lambda: now() + timedelta(hours=hours)
    )


@pytest.fixture
def undrawn(monkeypatch):
    """Reports without their pictures, which take most of the time and are tested elsewhere."""
    monkeypatch.setattr("modeling.theme.render", lambda figure: b"")


@pytest.fixture(autouse=True)
def _no_earlier_requests():
    """Rate limits count in the cache, which outlives a test's database."""
    cache.clear()
