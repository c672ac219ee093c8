"""How many timed displays last the intended number of frames, in headless Chromium."""

import tempfile

from playwright.sync_api import sync_playwright

from tests.chromium import launch
from tests.server import Server

DISPLAYS = {50: 2000, 500: 100}

# Real dot clouds, through the player's own arena and clock, ten to a trial.
_SHOW = """async ([ms, count]) => {
  const { arena } = await import("/static/player/arena.js");
  const { Timeline } = await import("/static/player/clock.js");
  const { cloud } = await import("/static/estimation/cloud.js");
  const shown = [];
  while (shown.length < count) {
    const layers = Array.from({ length: 10 }, (_, place) => {
      const layer = document.createElement("div");
      layer.append(cloud({ number: 90, cloud_seed: shown.length + place }));
      return layer;
    });
    const only = arena(document.getElementById("stage"), ...layers);
    const timeline = await new Timeline(new AbortController().signal).start();
    await timeline.hold(100);
    for (const layer of layers) {
      only(layer);
      shown.push(await timeline.hold(ms));
    }
  }
  return shown;
}"""

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        page = launch(playwright).new_page()
        page.goto(server.study("estimation")["link"])
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("button", name="Continue").wait_for()
        page.wait_for_timeout(10_000)  # The workers finish starting.
        for ms, count in DISPLAYS.items():
            shown = page.evaluate(_SHOW, [ms, count])
            right = sum(
                round(each["shown_ms"] / each["frame_ms"]) == round(ms / each["frame_ms"])
                for each in shown
            )
            dropped = sum(each["dropped_frames"] for each in shown)
            print(f"{ms} ms: {right} of {len(shown)} displays exact, {dropped} frames dropped")
