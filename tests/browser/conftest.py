import pytest
from playwright.sync_api import sync_playwright

from tests.browser.visitor import Visitor
from tests.chromium import launch
from tests.server import Server

PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def visitor(browser):
    """Makes people, each in a browser profile of their own. No page may throw or break the policy."""
    contexts, problems = [], []

    def make(device="mouse", **options):
        context = browser.new_context(**(PHONE if device == "touch" else {}) | options)
        contexts.append(context)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        return Visitor(context.new_page(), device)

    yield make
    for context in contexts:
        context.close()
    assert not problems
