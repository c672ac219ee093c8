import pytest
from playwright.sync_api import sync_playwright

from tests.browser.visitor import HURRY, Visitor
from tests.chromium import launch
from tests.server import Server

PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        running.freeze("analyses", "slow")
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def server(_shared_server):
    """It fits and reports nothing unless a test thaws that queue: they cost more than the rest."""
    server = _shared_server
    yield server
    # Their jobs go with them. A real study that has people refuses, and stays.
    for study in server.api.get("studies/").json()["results"]:
        server.api.delete(f"studies/{study['id']}/")
    server.freeze("analyses", "slow")


@pytest.fixture
def visitor(browser, full):
    """Makes people, each in a browser profile of their own. No page may throw or break the policy."""
    contexts, problems = [], []

    def make(device="mouse", hurried=not full, **options):
        context = browser.new_context(**(PHONE if device == "touch" else {}) | options)
        contexts.append(context)
        if hurried:
            context.add_init_script(HURRY)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        return Visitor(context.new_page(), device)

    yield make
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture(scope="session")
def _session_cookies():
    return []


@pytest.fixture
def researcher(server, visitor, _session_cookies):
    """At the dashboard. The first one signs in by a link, and the others keep that session."""
    person = visitor(viewport={"width": 1280, "height": 860})
    if _session_cookies:
        person.page.context.add_cookies(_session_cookies)
        person.open(f"{server.url}/dashboard/")
    else:
        person.open(server.run("signin", "--port", str(server.port)))
        _session_cookies += person.page.context.cookies()
    return person
