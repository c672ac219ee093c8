"""Each paradigm in Firefox, which on Debian is the package firefox-esr."""

import pytest

from tests.browser.firefox import FirefoxVisitor, running_firefox
from tests.browser.studies import TINY, stored_answers
from tests.browser.visitor import HURRY


@pytest.fixture(scope="module")
def firefox(tmp_path_factory, full):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        if not full:
            running.preload(HURRY)
        yield running


@pytest.mark.parametrize(
    ("paradigm", "device"),
    [
        ("lottery", "keyboard"),
        ("distracter", "keyboard"),
        ("estimation", "mouse"),
        ("discrimination", "keyboard"),
        ("risky", "mouse"),
    ],
)
def test_from_consent_to_the_completion_code(firefox, server, paradigm, device):
    study = server.study(paradigm, settings=TINY[paradigm])
    person = FirefoxVisitor(firefox, device).join(study).until("finished")
    person.see("code.code", study["completion_code"])
    rows = stored_answers(server, study)
    assert [row["answer"] for row in rows] == person.given
    assert {(row["device"], row["excluded"]) for row in rows} == {(device, None)}
    assert [row for row in rows if row["rt_ms"] <= 0] == []
    assert firefox.errors == []
