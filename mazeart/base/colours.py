"""Colours in sRGB, and the bundled palettes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from mazeart.base.errors import InputError, brief, suggestion

# Each runs in an order that also reads well as a ramp.
PALETTES = {
    "harbour": ("#1d4e6b", "#3f8f9b", "#9cc5b5", "#f2c078", "#e4693f"),
    "bauhaus": ("#1b1b1e", "#1f4e9c", "#d7322b", "#f2b91f", "#ece4d0"),
    "ember": ("#3b0f30", "#8c1c3d", "#d1462f", "#f28c38", "#fbd07c"),
    "fjord": ("#12304a", "#24608a", "#4b9bbd", "#96cfd8", "#dcefe9"),
    "moss": ("#23402f", "#4a7043", "#8aa25a", "#cfcf8b", "#c98a3d"),
    "orchard": ("#5b2140", "#b83b5e", "#f08a5d", "#f6cd61", "#7fa650"),
    "terracotta": ("#5c3328", "#a6482e", "#d9824f", "#ecc191", "#7d9284"),
    "sorbet": ("#8f86d6", "#f490b1", "#fbbf8f", "#f9e79b", "#8fd8c2"),
    "neon": ("#7a5cff", "#ff3d9a", "#ff9e3d", "#e9f542", "#22e0d2"),
    "riso": ("#0078bf", "#00a98f", "#ffd02f", "#ff6c2f", "#f0509b"),
    "indigo": ("#141c3f", "#27408b", "#5577b8", "#a3b9dc", "#e8e6da"),
    "gilded": ("#8a6426", "#b98f3e", "#dcb964", "#f1dc9c", "#fbf3d5"),
    "aurora": ("#5a3fc0", "#2f7fe0", "#22c3c9", "#6be585", "#f2f58c"),
    "slate": ("#22272e", "#4b5563", "#7d8896", "#b4bcc6", "#e2e5e9"),
}
_ADDRESS = re.compile(r"https?://|www\.|(coolors|colorhunt|lospec)\.com?/")
_SPELT_OUT = re.compile(r"(?<![0-9a-z])(?:#?[0-9a-f]{6}[-,]?)+(?![0-9a-z])")
_CODE = r"#[0-9a-f]{3,8}\b|[0-9a-f]{6}\b"
_BETWEEN = r"""[-\s,;|"'\[\]]*+"""
_PASTED = re.compile(rf"{_BETWEEN}(?:(?:{_CODE}){_BETWEEN})++")
"""Hex codes and nothing else, whatever parts them."""
_IN_DEFAULTS = {"crimson": "dc143c", "white": "ffffff", "black": "000000"}


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    @classmethod
    def parse(cls, text: str) -> "Colour":
        """From a CSS name, `#rgb`, `#rrggbb`, `rrggbb`, `#rrggbbaa`, `rgb()`, `hsl()` or `transparent`."""
        name = "".join(text.lower().split())
        name = _IN_DEFAULTS.get(name, name)
        if re.fullmatch("#?[0-9a-f]{6}", name):  # Most presets then need no Pillow, which is slow to import.
            return cls(*bytes.fromhex(name[-6:]))
        from PIL import ImageColor

        if name in ("transparent", "none"):
            return cls(0, 0, 0, 0)
        # Pillow counts the alpha of rgba() up to 255, so CSS's opaque 1 would come out nearly clear.
        with suppress(ValueError):
            if not name.startswith("rgba") and 0 <= min(channels := ImageColor.getrgb(name)) <= max(channels) <= 255:
                return cls(*channels)
        ways = "use a CSS name, #rgb, #rrggbb, #rrggbbaa, rgb(), hsl() or transparent"
        hint = suggestion(name, ImageColor.colormap, otherwise=ways)
        raise InputError(f"{brief(text)} is not a colour; {hint}")

    @property
    def hex(self) -> str:
        """Without the alpha."""
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}"

    @property
    def opaque(self) -> bool:
        return self.alpha == 255

    @property
    def solid(self) -> "Colour":
        """Made opaque."""
        return self._replace(alpha=255)

    def over(self, ground: "Colour") -> "Colour":
        """As it looks when painted on that."""
        return ground.towards(self.solid, self.alpha / 255)

    def towards(self, other: "Colour", share: float) -> "Colour":
        return Colour(*(round(mine + (theirs - mine) * share) for mine, theirs in zip(self, other, strict=True)))

    def faded(self, share: float) -> "Colour":
        return self._replace(alpha=round(self.alpha * share))


WHITE, BLACK, CLEAR = Colour(255, 255, 255), Colour(0, 0, 0), Colour(0, 0, 0, 0)


def listed(text: str) -> list[str]:
    """The items between commas. Those inside `rgb()` or `hsl()` part nothing."""
    return [item.strip() for item in re.findall(r"(?:\([^()]*\)|[^,])+", text) if item.strip()]


def is_palette_file(palette: object) -> bool:
    """Whether it ends in an extension, as no colour and no palette's name does."""
    if not isinstance(palette, str) or _ADDRESS.match(palette.strip().lower()):
        return False
    return bool(re.search(r"\.[a-zA-Z]{2,8}$", palette))


def _in_address(address: str) -> list[str]:
    """Coolors, Color Hunt and their like spell the colours out in the address, so nothing is fetched."""
    place = unquote(address).partition("://")[2] or address
    runs = _SPELT_OUT.findall(place.partition("/")[2])
    codes = re.findall("[0-9a-f]{6}", max(runs, key=len, default=""))
    if len(codes) < 2:
        problem = f"the address {brief(address)} does not spell out its colours, and nothing is fetched"
        raise InputError(f"{problem}; download the palette as .hex or .gpl, and name that file")
    return codes


def palette_items(palette: str | Sequence[str]) -> list[str]:
    """Each colour as it is written, from a list, a bundled palette's name, an address, or pasted text."""
    if not isinstance(palette, str):
        return list(palette)
    text = palette.strip().lower()
    if text in PALETTES:
        return list(PALETTES[text])
    if _ADDRESS.match(text):
        return _in_address(text)
    if _PASTED.fullmatch(text):
        return re.findall(_CODE, text)
    if "," not in text:
        raise InputError(f"there is no palette {brief(palette)}; {suggestion(text, PALETTES)}")
    return listed(text)


def parse_palette(palette: str | Sequence[str]) -> list[Colour]:
    if not (items := palette_items(palette)):
        raise InputError("has no colours; list some, or name a bundled palette")
    return [Colour.parse(colour) for colour in items]


def ramp(colours: Sequence[Colour], steps: int) -> list[Colour]:
    """Even steps through the colours."""
    places = (step * (len(colours) - 1) / max(steps - 1, 1) for step in range(steps))
    return [colours[int(at)].towards(colours[min(int(at) + 1, len(colours) - 1)], at % 1) for at in places]
