"""Takes a study in a real browser, one screen at a time, as a person would."""

import os
from contextlib import suppress
from pathlib import Path

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.bots import enrol_bot, play

expect.set_options(timeout=30_000)

PATIENCE_SECONDS = 90

# Remembers the trials that the page is sent, for the quiz's answers.
NOTE_STAGES = """(() => {
  const json = Response.prototype.json;
  window.stages ??= {};
  Response.prototype.json = async function () {
    const reply = await json.call(this);
    if (reply.stage) stages[reply.position] = reply.stage;
    return reply;
  };
})()"""
# Shortens highlights, back-offs and the wait between uploads. Stimuli and time-outs stay as they are.
HURRY = r"""(() => {
  const later = setTimeout, hurried = /^(uplink|choosing|choose|pages|question)\.js/;
  window.setTimeout = (action, ms) => {
    const caller = new Error().stack.match(/\w+\.js\b/g)?.find((file) => file !== "clock.js");
    return later(action, hurried.test(caller) && ms > 100 ? ms / 8 : ms);
  };
})()"""
_POINT = """([selector, text, nth, across]) => {
  const target = [...document.querySelectorAll(selector)].filter(
    (each) => !each.closest("[inert]") && each.textContent.includes(text))[nth];
  if (!target || target.disabled) return;
  target.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = target.getBoundingClientRect();
  const [x, y] = [Math.round(left + across * width), Math.round(top + height / 2)];
  return target.contains(document.elementFromPoint(x, y)) && [x, y, target.matches(":focus")];
}"""
_TIMED = {"pick", "estimate", "compare", "watch"}
_audited = set()


class Visitor:
    """`given` lists each answer to a paid trial, for comparing with what the server stored."""

    def __init__(self, page, device="mouse"):
        self.device, self.given = device, []
        self.watch(page)

    # What Playwright does. `tests.browser.firefox` does the same through WebDriver.

    def watch(self, page):
        """Moves to a tab."""
        self.page = page
        page.add_init_script(NOTE_STAGES)

    def open(self, address):
        self.page.goto(address)

    def read(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def wait(self, function, argument=None):
        """The function's first truthy result."""
        return self.page.wait_for_function(
            function, arg=argument, timeout=1000 * PATIENCE_SECONDS, polling=20
        ).json_value()

    def point(self, x, y):
        (self.page.touchscreen.tap if self.device == "touch" else self.page.mouse.click)(x, y)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def photograph(self, path):
        self.page.screenshot(path=path, full_page=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def audit(self):
        """axe-core's rules for WCAG 2.2 AA."""
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
        # A sandboxed report runs no script, axe's included; it is audited as a file.
        options = {"runOnly": tags, "iframes": False, "resultTypes": ["violations"]}
        found = Axe().run(self.page, options=options).response["violations"]
        assert not {
            each["id"]: [node["html"][:150] for node in each["nodes"][:3]] for each in found
        }, self.page.url

    # What a person does, in any browser.

    def join(self, study):
        self.open(study["link"])
        self.shoot("consent")
        self.press("I agree")
        self.link = self.wait("() => location.pathname.startsWith('/p/') && location.href")
        return self

    def skip_to(self, server, study, screen):
        """A bot takes the study until some screen's stage is due; then this person carries on."""
        with httpx.Client(base_url=server.url, timeout=60) as client:
            address = enrol_bot(client, study["link"])

            def send(upload):
                reply = client.post(address, json=upload).json()
                if reply.get("stage", {}).get("screen") == screen:
                    raise StopIteration
                return reply

            with suppress(StopIteration):
                play(study["paradigm"], send, seed=0)
        self.link = server.url + address.removesuffix("sync/")
        self.open(self.link)
        return self

    def look(self):
        """Lets what is on the page be painted. A press that comes sooner is ignored."""
        self.read("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 3)))")

    def reach(self, selector, text="", nth=0, across=0.5):
        """Clicks, taps or tabs to an element, once it is enabled and nothing covers it."""
        for _ in range(15):
            x, y, focused = self.wait(_POINT, [selector, text, nth, across])
            if self.device != "keyboard":
                self.look()
                return self.point(x, y)
            if focused:
                return self.look()
            self.keys("Tab")
        raise AssertionError(f"Tab does not reach {selector} {text}")

    def press(self, text="", selector="button", nth=0):
        self.reach(selector, text, nth)
        if self.device == "keyboard":
            self.keys("Enter")

    def choose(self, key, selector, nth=0):
        """By its key, which must be shown, or by pointing."""
        self.see(f"{selector} kbd" if self.device == "keyboard" else selector)
        self.shoot("options", audit=False)
        if self.device == "keyboard":
            self.look()
            self.keys(key)
        else:
            self.reach(selector, nth=nth)

    def see(self, selector, text=""):
        self.wait(
            """([selector, text]) => [...document.querySelectorAll(selector)].some((each) =>
              each.checkVisibility() && !each.closest("[inert]") && each.textContent.includes(text))""",
            [selector, text],
        )

    def heading(self, text):
        self.see("h1", text)

    def value(self, selector):
        return float(self.read("selector => document.querySelector(selector).value", selector))

    def now(self):
        """The screen on show, or the state if it is a notice that waits for the person."""
        return self.wait(
            """() => {
              const stage = document.getElementById("stage"), state = document.body?.dataset.state;
              if (!stage || stage.inert || stage.querySelector(".spinner")) return false;
              return stage.dataset.screen || (state !== "stage" && state);
            }"""
        )

    def until(self, *wanted):
        while (screen := self.now()) not in wanted:
            self.step(screen)
        self.shoot(screen)
        return self

    def answer(self, trials):
        for _ in range(trials):
            self.step(self.now())

    def step(self, screen):
        self.shoot(screen)
        place = self.place
        getattr(self, f"on_{screen.split('-')[0]}")()
        if screen not in ("between", "pause"):
            self.wait(
                "place => { const { trial, screen } = document.getElementById('stage').dataset;"
                " return trial !== place || !screen; }",
                place,
            )

    @property
    def place(self):
        return self.read("() => document.getElementById('stage').dataset.trial")

    @property
    def trial(self):
        """The trial on show, with its stage's options."""
        return self.read(
            """() => {
              const [position, index] = document.getElementById("stage").dataset.trial.split("/");
              return { ...stages[position].options, ...stages[position].trials[index] };
            }"""
        )

    def shoot(self, name, audit=True):
        """Audits each kind of page once. With SCREENSHOTS=folder, saves each for looking at."""
        if audit and name not in _audited and name not in _TIMED:
            _audited.add(name)
            self.audit()
        if folder := os.environ.get("SCREENSHOTS"):
            title = self.read("() => document.querySelector('h1')?.textContent ?? ''")
            title = "".join(filter(str.isalpha, title))[:20]
            path = Path(folder) / f"{self.device}-{name}-{title}.png"
            if not path.exists():
                self.photograph(path)

    def on_pages(self):
        for page in self.trial["pages"]:
            self.heading(page["title"])
            self.shoot("pages")
            self.press("Continue")

    on_explain = on_lottery = on_pages

    def on_question(self):
        self.press(selector=".option", nth=self.trial["correct"])

    def on_demographics(self):
        self.reach("#age")
        self.keys(*"34")
        self.reach("[value=woman]")
        if self.device == "keyboard":
            self.keys("Space")
        self.press("Continue")

    def on_between(self):
        self.press("Start visit")
        self.wait("() => !document.querySelector('main').textContent.includes('Start visit')")

    def on_bid(self):
        trial = self.trial
        if self.device == "keyboard":
            self.keys(*f"{round((trial['high'] + trial['low']) / 2, 1):.2f}")
        else:
            self.reach("[type=range]")
        self.given.append(self.value("#bid"))
        self.press("Confirm")

    def on_choose(self):
        trial = self.trial
        options = [option for option in range(1, 7) if f"high_{option}" in trial]
        best = max(options, key=lambda option: trial[f"high_{option}"] + trial[f"low_{option}"])
        self.given.append(best)
        if len(options) == 2:
            self.take_side(best - 1)
        else:
            self.choose(str(best), ".choice", best - 1)

    def on_pause(self):
        self.press("Continue")
        self.wait("() => document.getElementById('stage').dataset.screen !== 'pause'")

    def slide(self):
        """Sets the slider that has no handle yet, and confirms its value."""
        self.see(".hint", "on the line")
        if self.device == "keyboard":
            self.see(".untouched input:focus")
            self.keys("PageUp", "ArrowLeft")
        else:
            self.reach(".untouched input", across=0.2 + 0.61 * len(self.given) % 0.6)
        value = self.value("[type=range]")
        self.shoot("slider")
        self.press("Confirm")
        return value

    def on_inspect(self):
        trial = self.trial
        for card in range(len(trial["items"]) if trial["cards"] else 0):
            self.see("button:disabled", "Continue")
            self.press(selector="button.good", nth=card)
            self.shoot("card")
            self.press("Close")
        self.press("Continue")

    def on_appraise(self):
        rated = self.trial["ask_certainty"]
        self.given.append(self.slide())
        if rated:
            self.slide()

    def on_pick(self):
        position = self.trial["position_2"]
        self.choose({"left": "q", "middle": "Space", "right": "p"}[position], f".corner.{position}")
        self.given.append(2)

    def on_learn(self):
        assert self.read("() => document.querySelectorAll('circle').length") == self.trial["number"]
        self.press("Continue")

    def on_estimate(self):
        trial = self.trial
        self.given.append(self.slide())
        if trial["phase"] == "feedback":
            self.heading(f"There were {trial['number']} dots")
            self.shoot("feedback")
            self.press("Continue")

    def take_side(self, side):
        self.choose(("ArrowLeft", "ArrowRight")[side], ".choice", side)

    def on_compare(self):
        trial = self.trial
        if trial["phase"] != "watch":
            self.take_side(side := int(trial["blue_mean"] > trial["red_mean"]))
            self.given.append(("red", "blue")[side])
        if trial["phase"] != "main":
            self.see(".average.red", f"{trial['red_mean']:.1f}")
            self.shoot("averages")
            self.press("Continue")

    on_watch = on_compare

    def on_offer(self):
        trial = self.trial
        gambles = trial["payoff"] / 2 > trial["sure"]
        self.given.append("lottery" if gambles else "sure")
        self.take_side(int(gambles != (trial["lottery_side"] == "left")))
