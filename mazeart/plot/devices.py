"""Plotters as data, and where a page lies on each."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from mazeart.base.checking import Point, Section, canonical, checked
from mazeart.base.errors import InputError, blaming, brief, suggestion
from mazeart.base.toml_text import read_toml
from mazeart.base.units import PAPERS
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_PROFILES = Path(__file__).parent / "profiles"
LANGUAGES = {"hpgl": "hp7475a", "gcode": "grbl-z"}
"""The formats that drive a machine directly, each with a device that reads it."""
_ROUNDING = 1
"""Millimetres by which a page may exceed a profile's paper, whose size is rounded."""
Positive = Annotated[float, Meta(ge=0.001, le=1e6)]


class Bed(Section, frozen=True, kw_only=True):
    """One way of loading the machine. Millimetres along X and Y, from the paper's bottom left corner."""

    reach: tuple[Positive, Positive]
    origin: Point = (0, 0)
    paper: tuple[Positive, Positive] | None = None
    select: str = ""
    """The HPGL command that chooses this paper."""


class Tooling(Section, frozen=True, kw_only=True):
    """How a cutter treats one layer."""

    power: Annotated[float, Meta(gt=0, le=100)] | None = None
    """A laser's, in percent."""
    speed: Positive | None = None
    passes: Annotated[int, Meta(ge=1, le=100)] = 1
    pen_down: tuple[str, ...] | None = None
    """A bit's or a blade's own plunge."""


class Layers(Section, frozen=True, kw_only=True):
    cut: Tooling | None = None
    engrave: Tooling | None = None
    """For all that is not cut, unless it has its own."""
    route: Tooling | None = None
    markers: Tooling | None = None
    caption: Tooling | None = None
    stairs: Tooling | None = None

    def given(self) -> dict[str, Tooling]:
        return {task: tooling for task, tooling in msgspec.structs.asdict(self).items() if tooling}


class Device(Section, frozen=True, kw_only=True):
    name: str = "the plotter"
    language: Literal["svg", "hpgl", "gcode"] | None = None
    beds: tuple[Bed, ...] = ()
    pens: Annotated[int, Meta(ge=1, le=1000)] = 1000
    draw_speed: Positive = 40
    travel_speed: Positive = 100
    acceleration: Positive = 1000
    travel_acceleration: Positive | None = None
    cornering: Annotated[float, Meta(ge=0, le=100)] = 0.01
    """How far the planner imagines that it cuts a corner, which sets its speed there. GRBL's $11."""
    chord: Positive = 0.002
    """How far the lines by which it follows a curve may stray. GRBL's $12."""
    slice_seconds: Annotated[float, Meta(ge=0, le=1)] = 0
    """How long it holds each speed, if it does not speed up smoothly."""
    lift_seconds: Annotated[float, Meta(ge=0, le=60)] = 0.3
    unit: Positive = 0.025
    pen_up: tuple[str, ...] = ("G0 Z3",)
    pen_down: tuple[str, ...] = ("G1 Z-1 F1500",)
    pause: tuple[str, ...] | None = None
    """Without it, G-code has M0, and HPGL cannot pause."""
    opening: tuple[str, ...] = ()
    closing: tuple[str, ...] = ()
    layers: Layers = Layers()
    """Only a machine that is made for cutting has any."""
    full_power: Positive = 1000
    """The `S` of a laser's whole power. GRBL's $30."""

    @property
    def is_cutter(self) -> bool:
        return bool(self.layers.given())

    @property
    def is_laser(self) -> bool:
        return any(tooling.power for tooling in self.layers.given().values())

    def tooling(self, task: str) -> Tooling | None:
        given = self.layers.given()
        return given.get(task) if task == "cut" else given.get(task, self.layers.engrave)

    def speed(self, task: str) -> float:
        return (self.tooling(task) or Tooling()).speed or self.draw_speed

    def passes(self, task: str) -> int:
        return (self.tooling(task) or Tooling()).passes

    def check_program(self, language: str, tasks: Sequence[str]) -> None:
        """Refuse one that the machine could not read, or would run with the wrong tool."""
        if self.language not in (None, language):
            problem = f"{self.name} reads {self.language}; write that, or choose a device such as {LANGUAGES[language]}"
            raise InputError(problem, "plot.device")
        if "cut" in tasks and not self.layers.cut:
            cure = "use grbl-laser or a profile with [layers.cut], or write .svg or .dxf"
            raise InputError(f"{self.name} is not set up to cut; {cure}", "plot.device")
        if self.is_cutter and not all(map(self.tooling, tasks)):
            problem = f"{self.name} would cut through what is only to be drawn; give its profile a [layers.engrave]"
            raise InputError(problem, "plot.device")


def profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_PROFILES.glob("*.toml"))}


def _bundled(name: str, *alternatives: str) -> Path:
    known = {label.replace("-", ""): path for label, path in profiles().items()}
    if (path := known.get(canonical(name, ""))) is None:
        raise InputError(f"there is no profile {brief(name)}; {suggestion(name, [*profiles(), *alternatives])}")
    return path


def load_device(name: str) -> Device:
    with blaming(setting="plot.device"):
        path = Path(name) if name.lower().endswith(".toml") else _bundled(name, "a .toml file")
    with blaming(path):
        if not (settings := read_toml(path)).keys() - {"name"}:
            raise InputError(
                "says nothing of a machine; give at least its reach, as in beds = [{ reach = [300, 200] }]"
            )
        if "based_on" in settings:
            with blaming(setting="based_on"):
                base = _bundled(str(settings.pop("based_on")))
            settings = _merged(read_toml(base), settings)
        device = checked(settings, Device)
        _check_lines(device)
        _check_layers(device)
        return device


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = base | changes
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
    return merged


def _check_lines(device: Device) -> None:
    settings = {key: getattr(device, key) or () for key in ("pen_up", "pen_down", "pause", "opening", "closing")}
    settings |= {f"layers.{task}.pen_down": each.pen_down or () for task, each in device.layers.given().items()}
    for setting, lines in settings.items():
        for line in lines:
            acts_at_once = device.language != "hpgl" and re.search("[!?~]", line)
            if acts_at_once or not re.fullmatch(r"[ -~]{1,79}", line):
                raise InputError(f"{brief(line)} must be one plain line of commands; list each separately", setting)


def _check_layers(device: Device) -> None:
    if device.is_laser and device.language != "gcode":
        raise InputError('must be "gcode" where layers have a power', "language")
    for task, tooling in device.layers.given().items():
        if device.is_laser and not tooling.power:
            raise InputError("needs a power, as the other layers have; give one in percent", f"layers.{task}")
        if not (device.is_laser or device.language == "hpgl" or task == "cut" or tooling.pen_down):
            raise InputError("would go as deep as the cut; give it a power, or its own pen_down", f"layers.{task}")


class Mounting(NamedTuple):
    """From the page to the machine's millimetres, with Y up."""

    page: Box
    turned: bool = False
    bed: Bed | None = None

    def __call__(self, paths: Paths) -> Paths:
        upright = paths.mirrored().placed(1, 1j * self.page.height)
        placed = upright.placed(1j, self.page.height) if self.turned else upright
        return placed.placed(1, -complex(*self.bed.origin)) if self.bed else placed


def mount(device: Device, page: Box, art: Box) -> Mounting:
    """The first way of loading the page in which the pen reaches all of `art`."""
    if not device.beds:
        return Mounting(page)
    for bed in _beds_for(device, page):
        for turned in _ways_round(device, bed, page):
            mounting = Mounting(page, turned, bed)
            size = (page.height, page.width) if turned else (page.width, page.height)
            corners = mounting(Paths.rectangle(art)).segments.start
            is_reached = Box(0, 0, *bed.reach).grown(1e-3).holds(corners).all()
            is_on_paper = bed.paper is None or (
                size[0] <= bed.paper[0] + _ROUNDING and size[1] <= bed.paper[1] + _ROUNDING
            )
            if is_reached and is_on_paper:
                return mounting
    problem = f"the art, {art.width:.0f} × {art.height:.0f} mm on a {page.width:g} × {page.height:g} mm page,"
    cure = _what_fits(device, page)
    raise InputError(
        f"{problem} is beyond the reach of {device.name}; {cure}", "page.size" if "size" in cure else "page.margin"
    )


def _ways_round(device: Device, bed: Bed, page: Box) -> tuple[bool, ...]:
    """Whether the page is turned. It goes into a roller plotter, or onto an AxiDraw, with its long edge along X."""
    if device.language == "gcode":
        return False, True
    is_portrait = page.height > page.width
    is_wide = bed.reach[0] >= bed.reach[1]
    return (is_portrait == is_wide,)


def _holds(sheet: tuple[float, float], size: tuple[float, float]) -> bool:
    return max(size) <= max(sheet) + _ROUNDING and min(size) <= min(sheet) + _ROUNDING


def _beds_for(device: Device, page: Box) -> list[Bed]:
    """Those for the page's own paper, or else the first that holds it. A larger sheet has its corner elsewhere."""
    size = page.width, page.height
    papers = [bed.paper for bed in device.beds if bed.paper and _holds(bed.paper, size)]
    own = [paper for paper in papers if _holds(size, paper)]
    return [bed for bed in device.beds if bed.paper in (None, *(own or papers)[:1])]


def _what_fits(device: Device, page: Box) -> str:
    size = page.width, page.height
    fitting = [bed for bed in _beds_for(device, page) if _holds(bed.paper or bed.reach, size)]
    bed = fitting[0] if fitting else max(device.beds, key=lambda bed: bed.reach[0] * bed.reach[1])
    sheet = bed.paper or (bed.origin[0] + bed.reach[0], bed.origin[1] + bed.reach[1])
    named = [name for name, paper in PAPERS.items() if _holds(sheet, paper) and min(paper) > 0.9 * min(sheet)]
    name = f"{int(min(sheet))}x{int(max(sheet))}mm"
    if named:
        name = max(named, key=lambda name: math.prod(PAPERS[name])).capitalize()
    beyond = (side - start - reach for side, start, reach in zip(sheet, bed.origin, bed.reach, strict=True))
    margin = f'margin = "{math.ceil(max(*bed.origin, *beyond) - 1e-6)}mm"'
    if fitting:
        return f"use {margin}"
    return f'use size = "{name}"' if sheet == bed.reach else f'use size = "{name}" with {margin}'
