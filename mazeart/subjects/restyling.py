"""When a scene that is already made can be drawn under other settings.

A scene has no colours, no fill and no caption, so most changes of style leave it as it is. It does have the widths
of its lines and its place on the page, which a few of them move. Any setting not named here is taken to shape it.
"""

from msgspec.structs import replace

from mazeart.preset import schema
from mazeart.preset.automatic import TilingSettings, fill_of, stroke_of
from mazeart.preset.schema import Settings
from mazeart.styling.scene import Scene
from mazeart.styling.scheme import ColourScheme
from mazeart.styling.sheet import Sheet

_COLOURS = ("ink", "background", "palette", "fill_colour", "start_colour", "finish_colour")
_COLOURING = (*_COLOURS, "fill", "stroke", "ramp", "markers")


def can_restyle(scene: Scene, made_for: Settings, settings: Settings) -> bool:
    """Whether `settings` would make the same scene. A style that does not suit it is refused, as it would be anew."""
    if _shaping(scene, made_for) != _shaping(scene, settings):
        return False
    if settings.truchet:
        from mazeart.subjects.tiling.rules import check_combination

        check_combination(TilingSettings.of(settings, scene.tiling))
    elif settings.maze and not scene.photo:
        from mazeart.subjects.grid.scene import checked_sheet

        checked_sheet(settings)
    return True


def _shaping(scene: Scene, settings: Settings) -> tuple[object, ...]:
    """All that a scene is made from."""
    style, usual = settings.style, schema.Style()
    bare = replace(style, **{name: getattr(usual, name) for name in _COLOURING}, casing=style.casing and "black")
    inset = settings.inset and replace(settings.inset, colour=None)
    rest = replace(settings, description="", caption=schema.Caption(), style=bare, inset=inset, solution=None)
    # A grid's walls are the same over a picture's colours. Where there is no picture, making it anew says so.
    fill_matters = not (settings.maze and scene.picture)
    from_picture = fill_matters and fill_of(settings, scene.tiling).by_picture, stroke_of(settings).by_picture
    lines = _lines(scene, TilingSettings.of(settings, scene.tiling)) if settings.truchet else None
    # The darker of ink and paper decides which tones of a picture get the ink.
    is_negative = scene.picture and ColourScheme.of(style).is_light_on_dark
    return rest, Sheet(settings).room, from_picture, lines, is_negative


def _lines(scene: Scene, tiled: TilingSettings) -> tuple[object, ...]:
    """A tiling's automatic lines are thinner over a fill, and left out round two bare colours."""
    fill, stroke = tiled.fill, tiled.stroke
    has_width = all(lines.width for lines in scene.lines if lines.role != "frame")
    # A ribbon stops short of one that hides it, unless they have the same colour there.
    ribbons = (stroke.by_piece, stroke.spreads) if tiled.lines > 1 else None
    return fill.inks, fill.floods, tiled.unlined, tiled.as_drawn, has_width or stroke.in_ink, ribbons
