"""Plotters as data, and where a page lies on each."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from mazeart.base.checking import Point, Section, canonical, checked
from mazeart.base.errors import InputError, blaming, brief, suggestion
from mazeart.base.toml_text import read_toml
from mazeart.base.units import PAPERS
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_PROFILES = Path(__file__).parent / "profiles"
Positive = Annotated[float, Meta(ge=0.001, le=1e6)]


class Bed(Section, frozen=True, kw_only=True):
    """One way of loading the machine. Millimetres along X and Y, from the paper's bottom left corner."""

    reach: tuple[Positive, Positive]
    origin: Point = (0, 0)
    paper: tuple[Positive, Positive] | None = None
    select: str = ""
    """The HPGL command that chooses this paper."""


class Device(Section, frozen=True, kw_only=True):
    name: str = "the plotter"
    language: Literal["svg", "hpgl", "gcode"] | None = None
    beds: tuple[Bed, ...] = ()
    pens: Annotated[int, Meta(ge=1, le=1000)] = 1000
    draw_speed: Positive = 40
    travel_speed: Positive = 100
    acceleration: Positive = 1000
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
    pause: tuple[str, ...] = ("M0",)


def profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_PROFILES.glob("*.toml"))}


def load_device(name: str) -> Device:
    with blaming(setting="plot.device"):
        known = {label.replace("-", ""): path for label, path in profiles().items()}
        path = Path(name) if name.lower().endswith(".toml") else known.get(canonical(name, ""))
        if path is None:
            raise InputError(f"there is no profile {brief(name)}; {suggestion(name, [*profiles(), 'a .toml file'])}")
    with blaming(path):
        if not (settings := read_toml(path)).keys() - {"name"}:
            raise InputError(
                "says nothing of a machine; give at least its reach, as in beds = [{ reach = [300, 200] }]"
            )
        device = checked(settings, Device)
        for setting in ("pen_up", "pen_down", "pause"):
            for line in getattr(device, setting):
                if not re.fullmatch(r"[ -~]{1,79}", line) or re.search("[!?~]", line):
                    raise InputError(f"{brief(line)} must be one plain G-code line; list each line separately", setting)
        return device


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
    portrait = page.height > page.width
    for bed in _beds_for(device, page):
        # Paper goes into a roller plotter, or onto an AxiDraw, with its long edge along X.
        for turned in (False, True) if device.language == "gcode" else (portrait == (bed.reach[0] >= bed.reach[1]),):
            mounting, size = (
                Mounting(page, turned, bed),
                (page.height, page.width) if turned else (page.width, page.height),
            )
            reached = Box(0, 0, *bed.reach).grown(1e-3).holds(mounting(Paths.rectangle(art)).segments.start).all()
            if reached and (bed.paper is None or (size[0] <= bed.paper[0] + 1 and size[1] <= bed.paper[1] + 1)):
                return mounting
    problem = f"the art, {art.width:.0f} × {art.height:.0f} mm on a {page.width:g} × {page.height:g} mm page,"
    cure = _what_fits(device, page)
    raise InputError(
        f"{problem} is beyond the reach of {device.name}; {cure}", "page.size" if "size" in cure else "page.margin"
    )


def _holds(sheet: tuple[float, float], size: tuple[float, float]) -> bool:
    return max(size) <= max(sheet) + 1 and min(size) <= min(sheet) + 1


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
    name = (
        max(named, key=lambda name: min(PAPERS[name])).capitalize()
        if named
        else f"{int(min(sheet))}x{int(max(sheet))}mm"
    )
    beyond = (side - start - reach for side, start, reach in zip(sheet, bed.origin, bed.reach, strict=True))
    margin = f'margin = "{math.ceil(max(*bed.origin, *beyond) - 1e-6)}mm"'
    if fitting:
        return f"use {margin}"
    return f'use size = "{name}"' + f" with {margin}" * (sheet != bed.reach)
