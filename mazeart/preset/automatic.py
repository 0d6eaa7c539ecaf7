"""What a tiling's automatic settings come to, where that follows from the other settings alone."""

from dataclasses import replace

import msgspec
import numpy as np

from mazeart.maze.tiled.modes import MODES, Mode
from mazeart.maze.tiled.motifs import HAIRLINE
from mazeart.preset.colouring import FILLS, NO_FILL, RAMP_FILL, RAMP_STROKE, STROKES, TWO_COLOURS, FillKind, StrokeKind
from mazeart.preset.motifs import tile_set_of
from mazeart.preset.schema import Settings, Style, Truchet
from truchet import TileSet, Tiling
from truchet.ports import wirings
from truchet.records import Value
from truchet.traits import Traits


class TilingSettings(Value):
    """The settings of a tiling, with its tile set and its mode looked up."""

    settings: Settings
    options: Truchet
    tile_set: TileSet
    mode: Mode

    @classmethod
    def of(cls, settings: Settings, given: Tiling | None = None) -> "TilingSettings":
        options = settings.truchet
        assert options is not None
        tile_set = given.tile_set if given else tile_set_of(options)
        return cls(settings, options, tile_set, MODES[options.maze].on(tile_set))

    @property
    def traits(self) -> Traits:
        return self.tile_set.traits

    @property
    def stroke(self) -> StrokeKind:
        return stroke_of(self.settings)

    @property
    def fill(self) -> FillKind:
        style = self.settings.style
        if style.fill:
            # The regions of a turned maze are its walls, and the route is where their colours meet.
            return RAMP_FILL if self.settings.reveal and FILLS[style.fill].by_piece else FILLS[style.fill]
        needs_lines = not self.stroke.in_ink or self.lines > 1 or self.mode.one_stroke or self.sized
        has_lines = self.traits.strands != "edges"
        # Between a form's corridor and its rim lies much wall, which would pass for floor if it were bare.
        is_filled = self.traits.filled or (self.options.form and self.mode.is_maze)
        return TWO_COLOURS if is_filled and not (needs_lines and has_lines) else NO_FILL

    @property
    def lines(self) -> int:
        """How many are drawn along each strand. A band cannot be just one."""
        asked = self.settings.style.lines
        return asked if asked > 1 else max(self.traits.band_lines, 1)

    @property
    def as_drawn(self) -> bool:
        """Whether motifs that are drawings keep their own strokes, as they do until something is asked of the lines."""
        style, options = self.settings.style, self.options
        restyled = style.line_width is not None or style.lines > 1 or style.ink != Style().ink or style.casing
        reworked = options.maze != "none" or options.frame or options.image or options.interlace
        coloured = self.fill.paints or not self.stroke.in_ink
        return all(motif.look for motif in self.tile_set.motifs) and not (restyled or reworked or coloured)

    @property
    def lobed(self) -> bool:
        """Whether tiles that divide are left with their lobes at the border."""
        return self.traits.divides and self.options.border == "lobes"

    @property
    def interlaced(self) -> bool:
        """Whether strands go over and under. A gap in a maze's wall would be a way through."""
        crosses = self.traits.crossing_motif or (self.options.motifs and self.settings.style.casing)
        usual = bool(crosses) and self.tile_set.two_colour and not self.mode.is_maze
        return usual if self.options.interlace is None else self.options.interlace

    @property
    def framed(self) -> bool:
        if self.options.frame is not None or self.mode.is_maze or self.mode.one_stroke:
            return bool(self.options.frame) or self.mode.framed
        if self.options.form and self.shaped and self.inked:  # Its largest tiles would leave much of the edge bare.
            return True
        # Bare lines would show a shape's edge only by their ends.
        return self.shaped and not (self.fill.paints or self.as_drawn) and self.settings.style.ends == "cut"

    @property
    def unfilled(self) -> "TilingSettings":
        style = msgspec.structs.replace(self.settings.style, fill=NO_FILL.name)
        return replace(self, settings=msgspec.structs.replace(self.settings, style=style))

    @property
    def frays(self) -> bool:
        """Whether its lines end loose at an outline, where scraps of them would be seen."""
        return not (self.mode.turns or self.mode.is_maze or self.unfilled.framed)

    @property
    def depth(self) -> int:
        """How many times a tile may be halved."""
        return self.options.levels - 1 if self.traits.divides else 0

    @property
    def shaped(self) -> bool:
        return any(each is not None for each in (self.options.shape, self.options.mask, self.options.text))

    @property
    def narrowest(self) -> float:
        """The corridor that automatic widths go by. Turning avoids hairline necks."""
        if not self.mode.turns or self.traits.even_corridors:
            return self.tile_set.narrowest
        necks = np.concatenate([wiring.necks for wiring in wirings(self.tile_set)])
        return float(necks[necks >= min(HAIRLINE, necks.max())].min())

    @property
    def sized(self) -> bool:
        """Whether a picture sets the sizes of the tiles, so that lines of one width draw its tones."""
        return bool(self.options.image) and self.options.steer == "size" and self.traits.divides

    @property
    def inked(self) -> bool:
        """Whether the fill is of one of its two colours."""
        return self.fill.inks

    @property
    def weighted(self) -> bool:
        """Whether a picture sets the weight of the lines."""
        return (
            bool(self.options.image)
            and self.options.steer == "weight"
            and self.traits.follows_picture == "lines"
            and not self.fill.by_picture
        )

    @property
    def unlined(self) -> bool:
        """Whether it is bare fills, as two colours are unless something needs the lines."""
        style = self.settings.style
        if self.as_drawn:
            return True
        if style.line_width is not None or self.lines > 1 or self.weighted:
            return False
        return self.inked and self.stroke.in_ink and not self.mode.opens_walls

    @property
    def automatic_width(self) -> bool:
        """Of all that is drawn along a strand."""
        style = self.settings.style
        return (style.ribbon if self.lines > 1 else style.line_width) is None


def fill_of(settings: Settings, tiling: Tiling | None = None) -> FillKind:
    """Of any subject."""
    if settings.truchet:
        return TilingSettings.of(settings, tiling).fill
    return FILLS[settings.style.fill] if settings.style.fill else NO_FILL


def stroke_of(settings: Settings) -> StrokeKind:
    """Colours that follow the walls would show a hidden figure, since the route parts the walls into two."""
    asked = STROKES[settings.style.stroke]
    return RAMP_STROKE if settings.reveal and (asked.by_piece or asked.spreads) else asked
