"""Someone at a playable page, who knows only what is on the screen. Places on the poster are complex millimetres."""

from pathlib import Path

import numpy as np
import pytest

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 900, "height": 700}}
_SEEN = """() => {
  const board = document.getElementById("board"), { a, e, f } = board.getContext("2d").getTransform();
  const density = board.width / board.clientWidth, head = document.getElementById("head").style.transform;
  return [a / density, e / density, f / density, ...head.match(/[-\\d.e]+(?=px)/g).map(Number)];
}"""
_AT_REST = """() => new Promise((done) => {
  const look = () => document.querySelector("main").ariaBusy === "false" ? done() : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
ARROWS = {"→": "ArrowRight", "←": "ArrowLeft", "↑": "ArrowUp", "↓": "ArrowDown", "⌫": "Backspace"}


class Player:
    def __init__(self, browser, file, device=PHONE, **options):
        self._has_fingers = browser.browser_type.name == "chromium"
        if not self._has_fingers:  # Firefox's driver has no touch screen, so the mouse stands in for one finger.
            device = {"viewport": device["viewport"]}
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | device | options)
        self.page = self.context.new_page()
        self.troubles = []
        self.page.on("pageerror", lambda error: self.troubles.append(str(error)))
        self.page.on("console", lambda message: self.troubles.append(message.text))
        self.page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or self.troubles.append(asked))
        self._input = self.context.new_cdp_session(self.page) if self._has_fingers else None
        self.page.goto(Path(file).absolute().as_uri())
        self.rest()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert not self.troubles

    def rest(self):
        self.page.wait_for_selector("main", timeout=10_000)
        self.page.evaluate(_AT_REST)
        self.scale, left, top, x, y = self.page.evaluate(_SEEN)
        self.corner = complex(left, top)
        self.head = (complex(x, y) - self.corner) / self.scale

    def on_screen(self, point):
        return point * self.scale + self.corner

    @property
    def has_won(self):
        return self.page.is_visible("#won")

    def push(self, button):
        (self.page.tap if self._has_fingers else self.page.click)(button)
        self.rest()

    def _with_mouse(self, kind, places):
        if len(places) > 1:
            pytest.skip("a pinch needs a touch screen")
        if places:
            self.page.mouse.move(places[0].real, places[0].imag)
        if kind == "Start":
            self.page.mouse.down()
        elif kind == "End":
            self.page.mouse.up()

    def touch(self, kind, *places):
        if not self._has_fingers:
            self._with_mouse(kind, places)
            return
        points = [{"x": place.real, "y": place.imag, "id": finger} for finger, place in enumerate(places)]
        self._input.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def stroke(self, *points):
        """From the head, with one event for each point."""
        self.touch("Start", self.on_screen(self.head))
        for point in points:
            self.touch("Move", self.on_screen(point))
        self.touch("End")
        self.rest()

    def tap(self, point):
        self.touch("Start", self.on_screen(point))
        self.touch("End")
        self.rest()

    def press(self, key):
        self.page.keyboard.press(key)
        self.rest()

    def trace(self, route, most_strokes=400):
        """In strokes that keep off the sides of the screen. At a stair, the line is elsewhere when the finger lifts."""
        size = self.page.viewport_size
        place = 0
        for _ in range(most_strokes):
            if self.has_won or place >= len(route) - 1:
                return
            ahead = self.on_screen(route[place + 1 :])
            across = np.abs(ahead.real - size["width"] / 2) < size["width"] / 2 - 48
            down = (ahead.imag > 48) & (ahead.imag < size["height"] - 124)
            count = max(int(np.append(across & down, False).argmin()), 1)
            self.stroke(*route[place + 1 : place + 1 + count])
            place += count

    def keys(self):
        """The key of each branch, and its direction, as the page shows them."""
        signs = self.page.evaluate(
            """() => [...document.querySelectorAll("#keys div")].map((sign) =>
                 [sign.textContent, ...sign.style.transform.match(/[-\\d.e]+(?=px)/g).map(Number)])"""
        )
        return {ARROWS.get(sign, sign): complex(x, y) - self.on_screen(self.head) for sign, x, y in signs}
