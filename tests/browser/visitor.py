"""Takes a study in a real browser, one screen at a time, as a person would."""

import os
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


class Visitor:
    """`given` lists each answer to a paid trial, for comparing with what the server stored."""

    def __init__(self, page, device="mouse"):
        self.page, self.device, self.given = page, device, []
        self.stages = {}
        self.watch(page)

    def watch(self, page):
        """Moves to a tab, and remembers the trials that it is sent, for the quiz's answers."""
        self.page = page
        page.on(
            "response",
            lambda response: response.url.endswith("/sync/") and self._replies.append(response),
        )
        self._replies = []

    def join(self, study):
        self.page.goto(study["link"])
        self.shoot("consent")
        self.press(self.page.get_by_role("button", name="I agree"))
        self.page.wait_for_url("**/p/**")
        self.link = self.page.url
        return self

    def press(self, target):
        if self.device == "touch":
            target.tap()
        elif self.device == "keyboard":
            for _ in range(12):
                if target.evaluate("element => element === document.activeElement"):
                    break
                self.page.keyboard.press("Tab")
            self.page.keyboard.press("Enter")
        else:
            target.click()

    def now(self):
        """The screen on show, or the state if it is a notice that waits for the person."""
        return self.page.wait_for_function(
            """() => {
              const stage = document.getElementById("stage"), state = document.body.dataset.state;
              if (stage.inert || stage.querySelector(".spinner")) return false;
              return stage.dataset.screen || (state !== "stage" && state);
            }""",
            timeout=90_000,
        ).json_value()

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
        if screen != "between":
            self.page.wait_for_function(
                "place => { const { trial, screen } = document.getElementById('stage').dataset;"
                " return trial !== place || !screen; }",
                arg=place,
            )

    @property
    def place(self):
        return self.page.locator("#stage").get_attribute("data-trial")

    @property
    def trial(self):
        position, index = map(int, self.place.split("/"))
        while position not in self.stages:
            reply = self._replies.pop()
            if (
                reply.ok
                and "json" in reply.headers["content-type"]
                and "stage" in (body := reply.json())
            ):
                self.stages[body["position"]] = body["stage"]
        return self.stages[position]["trials"][index]

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def heading(self, text):
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(text)

    def shoot(self, name):
        """With SCREENSHOTS=folder, saves each distinct page for looking at."""
        if folder := os.environ.get("SCREENSHOTS"):
            title = "".join(
                filter(str.isalpha, "".join(self.page.locator("h1").all_inner_texts()))
            )[:20]
            path = Path(folder) / f"{self.device}-{name}-{title}.png"
            if not path.exists():
                self.page.screenshot(path=path, full_page=True)

    def on_pages(self):
        for page in self.trial["pages"]:
            self.heading(page["title"])
            self.shoot("pages")
            self.press(self.button("Continue"))

    on_explain = on_pages

    def on_question(self):
        self.press(self.page.locator(".option").nth(self.trial["correct"]))

    def on_demographics(self):
        self.page.get_by_label("Age in years").fill("34")
        self.page.get_by_label("Woman").check()
        self.press(self.button("Continue"))

    def on_between(self):
        self.press(self.button("Start visit"))
        expect(self.button("Start visit")).to_have_count(0)

    def on_bid(self):
        trial = self.trial
        if self.device == "keyboard":
            self.page.keyboard.type(f"{(trial['high'] + trial['low']) / 2:.2f}")
        else:
            self.press(self.page.get_by_role("slider"))
        self.given.append(float(self.page.locator("#bid").input_value()))
        self.press(self.button("Confirm"))

    def on_choose(self):
        trial = self.trial
        options = range(1, len(trial) // 2 + 1)
        best = max(options, key=lambda option: trial[f"high_{option}"] + trial[f"low_{option}"])
        self.given.append(best)
        if self.device == "keyboard":
            self.page.keyboard.press(
                ("ArrowLeft", "ArrowRight")[best - 1] if len(options) == 2 else str(best)
            )
        else:
            self.press(self.page.locator(".lottery").nth(best - 1))
