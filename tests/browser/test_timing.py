"""Timed displays and deadlines on the screens, keyboards and windows that people really have."""

import pytest
from playwright.sync_api import expect

from tests.browser.studies import TINY, stored_answers
from tests.server import eventually

OFFER = ".corner.left:not([inert] *)"
CLOUD = ".cloud:not([inert] *)"
# Headless Chromium has one refresh rate, so other screens are played by their frame times.
SCREEN = """(() => {
  let frame = 0;
  const now = () => Math.round(frame * 1000 / HERTZ);
  Object.defineProperty(Event.prototype, "timeStamp", { get: now });
  window.requestAnimationFrame = (callback) => setTimeout(() => {
    frame += frame % 50 === DROP ? 2 : 1;
    callback(now());
  });
})()"""
# On each of two offers: a key goes down at a set time, but is handled only after the deadline.
BUSY_PAGE = """(() => {
  const pressedAfter = [400, 1550], seen = new WeakSet();
  new MutationObserver(() => {
    const offer = document.querySelector("OFFER");
    if (!offer || seen.has(offer)) return;
    seen.add(offer);
    setTimeout(() => {
      const start = performance.now(), busy = (ms) => { while (performance.now() < start + ms); };
      busy(pressedAfter.shift());
      const event = new KeyboardEvent("keydown", { code: "KeyQ", key: "q" });
      busy(1700);
      dispatchEvent(event);
    });
  }).observe(document, { subtree: true, attributes: true });
})()"""
# Keys that go down as each screen is built, and are handled both before it is painted and after.
EARLY_KEYS = """new MutationObserver((changes) => {
  if (!changes.some((change) => change.target.id === "stage")) return;
  for (const code of ["ArrowLeft", "Digit1", "KeyQ", "Enter"]) {
    const event = new KeyboardEvent("keydown", { code });
    dispatchEvent(event);
    (window.early ??= {})[code] ??= setInterval(() => dispatchEvent(event), 10);
  }
}).observe(document, { subtree: true, childList: true })"""
AZERTY = "navigator.keyboard.getLayoutMap = async () => new Map([['KeyQ', 'a'], ['KeyP', 'p']])"


@pytest.fixture
def choosing(server, visitor):
    """Someone at the start of a block of choices, and a way to read their stored trials."""

    def start(script=None, deadline=8000, **options):
        limits = {"high_pressure_ms": deadline, "low_pressure_ms": deadline + 1}
        study = server.study("distracter", settings=TINY["distracter"] | limits)
        person = visitor("keyboard", **options)
        if script:
            person.page.add_init_script(script)
        person.skip_to(server, study, "pick").until("pick")
        return person, lambda count: eventually(
            lambda: (rows := server.rows(study, "tables/choices"))[count - 1 :] and rows
        )

    return start


def estimating(server, person, **settings):
    only_main = {"learning_trials": 0, "feedback_trials": 0, "cloud_ms": 500}
    study = server.study("estimation", settings=TINY["estimation"] | only_main | settings)
    person.join(study).until("estimate")
    return study


def test_reloading_during_a_stimulus_marks_the_trial_and_leaves_it_out(server, visitor):
    """Field row 4."""
    server.thaw("analyses")
    person = visitor()
    study = estimating(server, person)
    person.answer(1)
    person.page.wait_for_function("selector => document.querySelector(selector)", arg=CLOUD)
    place = person.place
    person.page.reload()
    assert (person.now(), person.place) == ("pause", place)
    person.until("finished")
    rows = server.rows(study, "tables/estimation")
    assert [(row["seen_twice"], row["excluded"]) for row in rows[:3]] == [
        (False, None),
        (True, "seen twice"),
        (False, None),
    ]
    summary = eventually(
        lambda: server.api.get(f"studies/{study['id']}/summary/").json().get("sample"), 200
    )
    assert summary["excluded_rows"] == {"seen twice": 1}


def test_reloading_on_the_feedback_cannot_change_the_answer(server, visitor):
    person = visitor()
    study = estimating(server, person, feedback_trials=2)
    value = person.slide()
    person.heading("There were")
    person.page.reload()
    person.now()
    assert person.place.endswith("/1")
    assert eventually(lambda: server.rows(study, "tables/estimation"))[0]["estimate"] == value


@pytest.mark.parametrize(
    ("hertz", "frames"), [(30, [15]), (60, [30]), (75, [37, 38]), (120, [60]), (144, [72])]
)
def test_half_a_second_is_the_nearest_whole_number_of_frames(server, visitor, hertz, frames):
    """Field row 16, with frame times rounded to the millisecond as in Firefox."""
    person = visitor()
    person.page.add_init_script(SCREEN.replace("HERTZ", str(hertz)).replace("DROP", "-1"))
    study = estimating(server, person)
    person.answer(3)
    for row in eventually(lambda: (rows := server.rows(study, "tables/estimation"))[2:] and rows):
        assert round(row["shown_ms"] * hertz / 1000) in frames
        assert (row["dropped_frames"], row["frame_ms"]) == (
            0,
            pytest.approx(1000 / hertz, rel=0.006),
        )


def test_dropped_frames_are_counted_and_do_not_lengthen_a_display(server, visitor):
    person = visitor()
    person.page.add_init_script(SCREEN.replace("HERTZ", "60").replace("DROP", "20"))
    study = estimating(server, person, cloud_ms=2500)
    person.answer(1)
    row = eventually(lambda: server.rows(study, "tables/estimation"))[0]
    assert (row["dropped_frames"], row["shown_ms"]) == (3, pytest.approx(2500, abs=18))


def test_rounded_frame_times_never_add_up_to_a_dropped_frame(server, visitor):
    """One frame is dropped, in each place in turn. The first 25 only measure the screen."""
    page = visitor().page
    page.goto(server.study("estimation")["link"])
    counted = page.evaluate(
        """async () => {
          const counted = [];
          for (let drop = 1; drop <= 40; drop += 1) {
            let frame = 0;
            window.requestAnimationFrame = (callback) =>
              callback(Math.round((frame += frame === drop ? 2 : 1) * 1000 / 60));
            const { Timeline } = await import(`/static/player/clock.js?${drop}`);
            const timeline = await new Timeline(new AbortController().signal).start();
            counted.push((await timeline.hold(10_000)).dropped_frames);
          }
          return counted;
        }"""
    )
    assert counted == [0] * 24 + [1] * 16


def test_a_key_counts_by_when_it_went_down_not_when_it_is_handled(choosing):
    """Field row 17: the page is kept busy across the deadline, with the key's event waiting."""
    _, stored = choosing(BUSY_PAGE.replace("OFFER", OFFER), deadline=1500)
    in_time, too_late = stored(2)
    assert in_time[f"position_{in_time['choice']}"] == "left"
    assert 400 <= in_time["rt_ms"] <= 1500
    assert (too_late["choice"], too_late["rt_ms"]) == (None, None)


@pytest.mark.parametrize("paradigm", ["risky", "discrimination"])
def test_a_key_that_went_down_before_a_screen_was_painted_answers_nothing(
    server, visitor, paradigm
):
    study = server.study(paradigm, settings=TINY[paradigm])
    person = visitor("keyboard")
    person.page.add_init_script(EARLY_KEYS)
    person.join(study).until("finished")
    stored = [(row["answer"], row["device"]) for row in stored_answers(server, study)]
    assert stored == [(answer, "keyboard") for answer in person.given]


def test_keys_go_by_position_are_labelled_as_printed_and_do_nothing_when_held(choosing):
    """Field row 18."""
    person, stored = choosing(AZERTY, deadline=50_000)
    page = person.page
    page.locator(OFFER).wait_for()
    expect(page.locator(".corner.left kbd")).to_have_text("A")
    keyboard = page.context.new_cdp_session(page)
    # On AZERTY with Caps Lock, the key that types Q is elsewhere, and the leftmost types A.
    for code, key, held in (("KeyP", "P", True), ("KeyA", "Q", False), ("KeyQ", "A", False)):
        expect(page.locator(".chosen")).to_have_count(0)
        press = {"type": "keyDown", "code": code, "key": key, "autoRepeat": held}
        keyboard.send("Input.dispatchKeyEvent", press)
    row = stored(1)[0]
    assert row[f"position_{row['choice']}"] == "left"


def test_stimuli_stay_whole_in_any_window_that_is_let_in(server, visitor, choosing):
    """Field row 19. Zooming a 1280 × 720 window to 80% and 200% gives the first two sizes."""
    sizes = [(1600, 900), (640, 360), (300, 320), (360, 680)]
    chooser, _ = choosing(deadline=50_000, device_scale_factor=3)
    chooser.page.locator(OFFER).wait_for()
    watcher = visitor(device_scale_factor=2)
    estimating(server, watcher, cloud_ms=10_000)
    for page, stimuli in (
        (watcher.page, "circle, .scale, .actions"),
        (chooser.page, ".corner img"),
    ):
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            boxes = page.locator(stimuli).evaluate_all(
                "all => all.map(each => each.getBoundingClientRect())"
            )
            assert (
                min(
                    min(box["left"], box["top"], width - box["right"], height - box["bottom"])
                    for box in boxes
                )
                >= 0
            ), (width, height, stimuli)


def test_an_unfit_window_is_told_so_before_consent(server, visitor):
    """Field row 19."""
    person = visitor(viewport={"width": 640, "height": 280})
    person.page.goto(server.study("estimation")["link"])
    expect(person.page.get_by_role("alert")).to_contain_text("too small")
    expect(person.button("I agree")).to_have_count(0)
    person.page.set_viewport_size({"width": 360, "height": 640})
    expect(person.button("I agree")).to_be_visible()


def test_hiding_the_tab_pauses_the_task_and_marks_the_trial(choosing):
    """Field row 20. A headless tab is never hidden, so the page is told that it is."""
    person, stored = choosing()
    person.answer(1)
    person.page.locator(OFFER).wait_for()
    for hidden in ("true", "false"):
        person.page.evaluate(
            f"Object.defineProperty(document, 'hidden', {{ value: {hidden}, configurable: true }});"
            "document.dispatchEvent(new Event('visibilitychange'))"
        )
        person.heading("Paused")
    person.answer(2)
    row = stored(2)[1]
    assert (row["seen_twice"], row["lost_focus"], row["choice"]) == (True, True, 2)


def test_dots_are_equal_inside_the_disc_and_three_radii_apart(server, visitor):
    page = visitor().page
    page.goto(server.study("estimation")["link"])
    closest, farthest, inner = page.evaluate(
        """async () => {
          const { centres } = await import("/static/estimation/cloud.js");
          const clouds = Array.from({ length: 40 }, (_, seed) => centres(seed ? 90 : 300, seed * 53687091));
          const radii = clouds.slice(1).flat().map(([x, y]) => Math.hypot(x, y));
          const gaps = clouds.map((dots) => Math.min(...dots.flatMap(
            ([x, y], i) => dots.slice(0, i).map(([u, v]) => Math.hypot(x - u, y - v)))));
          return [Math.min(...gaps), Math.max(...radii), radii.filter((r) => r < 0.49).length / radii.length];
        }"""
    )
    assert (closest >= 0.06, farthest <= 0.98, inner) == (
        True,
        True,
        pytest.approx(0.25, abs=0.025),
    )
