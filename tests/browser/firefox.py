"""An ordinary Firefox, driven through WebDriver BiDi. Playwright needs a build of its own."""

import base64
import itertools
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

from tests.browser.visitor import NOTE_STAGES, PATIENCE_SECONDS, Visitor
from tests.server import eventually
from tests.shared import program

# With no DNS it reaches only our server, which has a numeric address.
_PREFERENCES = {"network.dns.disabled": True, "dom.ipc.processPrelaunch.enabled": False}
_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Space": " ",
    "PageUp": "\ue00e",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
}
_REPORT_POLICY = "addEventListener('securitypolicyviolation', (e) => console.error(e.blockedURI))"


class RefusedError(Exception):
    pass


class Firefox:
    """`errors` lists what its pages threw, or logged as an error."""

    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.preload(_REPORT_POLICY)
        self.preload(NOTE_STAGES)

    def send(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS))).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise RefusedError(message["message"])
        return message["result"]

    def preload(self, script):
        self.send("script.addPreloadScript", functionDeclaration=f"() => {{ {script} }}")


@contextmanager
def running_firefox(profile):
    """CHOICELAB_FIREFOX, or Firefox on the PATH."""
    firefox = program(os.environ.get("CHOICELAB_FIREFOX", "firefox"))
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(on)});' for name, on in _PREFERENCES.items())
    )
    command = [firefox, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log.txt"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        eventually(lambda: "ws://" in log.read_text() or process.poll() is not None)
        address = re.search(r"ws://\S+", log.read_text())
        assert address, log.read_text()
        with connect(f"{address[0]}/session", max_size=None, proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait(30)


class FirefoxVisitor(Visitor):
    """Takes studies in a `Firefox`'s first tab."""

    def watch(self, firefox):
        self.send = firefox.send
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, address):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def read(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        outcome = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await {call}) ?? null))()",
            target={"context": self.tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def wait(self, function, argument=None):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(RefusedError):  # Between two pages there is none to ask.
                if result := self.read(function, argument):
                    return result
            time.sleep(0.03)
        raise AssertionError(f"gave up waiting for {function} with {argument}")

    def point(self, x, y):
        clicking = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicking])

    def keys(self, *keys):
        strokes = itertools.product(keys, ("keyDown", "keyUp"))
        self._perform("key", [{"type": way, "value": _KEYS.get(key, key)} for key, way in strokes])

    def photograph(self, path):
        picture = self.send("browsingContext.captureScreenshot", context=self.tab)
        path.write_bytes(base64.b64decode(picture["data"]))

    def shoot(self, name, audit=True):
        super().shoot(f"firefox-{name}", audit=False)

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])
