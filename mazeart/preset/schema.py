"""Every setting, with its type, range, default and description.

The JSON Schema, the preset reference and the playground's controls are all derived from these
classes. A default of None means automatic, and stays so in a recipe. The JSON Schema publishes the
classes' names, so other modules reach them as `schema.Maze`, `schema.Plot` and so on.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mazeart.base.checking import Point, Section
from mazeart.base.units import Length
from mazeart.maze.choice.edits import ACTIONS
from mazeart.maze.choice.levels import LEVELS
from mazeart.maze.grid.flow.choices import PATTERNS, SHADINGS
from mazeart.maze.grid.generators import GENERATORS
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.grid.row_generators import ROW_GENERATORS
from mazeart.maze.tiled.modes import MODES
from mazeart.preset.colouring import FILLS, STROKES
from mazeart.readers.clip_art import CLIP_ART
from mazeart.readers.fonts import OWN_WEIGHT, WEIGHTS
from mazeart.solvers import SOLVERS
from truchet.choosing import CUSTOM
from truchet.forms import FORMS
from truchet.geometry.shapes import SHAPES
from truchet.repeats import SYMMETRIES
from truchet.sets import TILE_SETS

FORMAT = 2
SUBJECTS = ("truchet", "maze", "sudoku")
"""The sections of which a preset has exactly one."""
_SQUARE_ONLY = ", ".join(ROW_GENERATORS)
if TYPE_CHECKING:
    ActionName = str
    FillName = str
    FormName = str
    GeneratorName = str
    GridName = str
    LevelName = str
    ModeName = str
    PatternName = str
    ShadingName = str
    ShapeName = str
    SolverName = str
    StrokeName = str
    SymmetryName = str
    TileSetName = str
    WeightName = str
else:  # The names come from the tables that hold the things, so a new one is added in one place.
    ActionName = Literal[*ACTIONS]
    FillName = Literal[*FILLS]
    FormName = Literal[*FORMS]
    GeneratorName = Literal[*GENERATORS, *ROW_GENERATORS]
    GridName = Literal[*GRIDS]
    LevelName = Literal[*LEVELS]
    ModeName = Literal[*MODES]
    PatternName = Literal[*PATTERNS]
    ShadingName = Literal[*SHADINGS]
    ShapeName = Literal[*SHAPES, *CLIP_ART]
    SolverName = Literal[*SOLVERS]
    StrokeName = Literal[*STROKES]
    SymmetryName = Literal[*SYMMETRIES]
    TileSetName = Literal[*TILE_SETS, CUSTOM]
    WeightName = Literal[*WEIGHTS, OWN_WEIGHT]
Grade = Literal["beginner", "intermediate", "advanced", "expert"]
Overlay = Literal["visited", "marks", "filled"]


def about(description: str, kind: str = "") -> Meta:
    """`kind` marks text that has a syntax of its own."""
    return Meta(description=description, extra_json_schema={"format": kind} if kind else None)


Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=1e9)]
Degrees = Annotated[float, Meta(ge=-360, le=360)]
Count = Annotated[int, Meta(ge=1, le=16_000_000)]
Reach = Annotated[float, Meta(ge=-2, le=3)]
"""A share of the page, up to two pages beyond its edges. All that is cropped must still be made."""
Sheets = Annotated[int, Meta(ge=1, le=30)]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
_WHOLE = 0.0, 0.0, 1.0, 1.0
FontWeight = Annotated[int, Meta(ge=1, le=1000)] | WeightName
ABOUT_WEIGHT = "Of a variable font, a collection or the bundled family, such as 700 or bold."
_ABOUT_PICTURE = f"A picture, an SVG, or a bundled drawing: {', '.join(CLIP_ART)}."
Place = Literal[
    "top-left", "top", "top-right", "right", "bottom-right", "bottom", "bottom-left", "left", "centre", "farthest"
]


class Gradient(Section, frozen=True, kw_only=True):
    """A value that changes across the page."""

    gradient: Annotated[Literal["linear", "radial", "noise"], about("The shape of the change.")] = "linear"
    start: Annotated[Weight, about("The value where it begins.")] = msgspec.field(default=0.0, name="from")
    end: Annotated[Weight, about("The value where it ends.")] = msgspec.field(default=1.0, name="to")
    angle: Annotated[Degrees, about("Linear: its direction; 0 is rightwards and 90 downwards.")] = 90.0
    centre: Annotated[Point, about("Radial: its centre, as shares of the width and the height.")] = (0.5, 0.5)
    scale: Annotated[float, Meta(ge=0.001, le=100), about("Noise: the size of a hill, as a share of the width.")] = 0.35


class Page(Section, frozen=True, kw_only=True):
    """The paper."""

    size: Annotated[str, about("A0 to A6, Letter, Legal, Tabloid, or such as 500x700mm or 1920x1080px.", "size")] = "A2"
    landscape: Annotated[bool, about("Put the long side across.")] = False
    margin: Annotated[Length | None, about("Clear space all round. Automatic: 20 mm on A2, in scale.", "length")] = None
    bleed: Annotated[Length, about("Extra paper beyond the trim, for the print shop to cut off.", "length")] = "0mm"
    dpi: Annotated[float, Meta(ge=1, le=100_000), about("Pixels to the inch in a PNG, and the size of px.")] = 300.0
    cover: Annotated[bool, about("Let the art run off every edge, through the margin and the bleed.")] = False
    area: Annotated[
        tuple[Reach, Reach, Reach, Reach] | None,
        about("Where the art goes: left, top, right and bottom, as shares of the page. Past 0 or 1, it is cropped."),
    ] = None
    panels: Annotated[tuple[Sheets, Sheets], about("One piece on so many sheets, across and down.")] = 1, 1
    gap: Annotated[Length, about("Wall between the panels, behind which the art goes on.", "length")] = "0mm"

    @property
    def in_pixels(self) -> bool:
        return "px" in self.size.lower()


class Caption(Section, frozen=True, kw_only=True):
    """Words under the art."""

    title: Annotated[str, about("The main line.")] = ""
    subtitle: Annotated[str, about("A smaller line under it.")] = ""
    font: Annotated[str | None, about("A font's file. Automatic: Source Sans Pro.", "file")] = None
    font_weight: Annotated[FontWeight | None, about(f"{ABOUT_WEIGHT} Automatic: semibold.")] = None
    size: Annotated[
        Length | None,
        about(
            "The title's type size; a percentage is of the page's shorter side. Automatic: to suit the page.", "width"
        ),
    ] = None
    align: Annotated[Literal["left", "centre", "right"], about("Where it sits under the art.")] = "centre"
    colour: Annotated[str | None, about("Automatic: the ink, or a colour that shows.", "colour")] = None


class ShapeSettings(Section, frozen=True, kw_only=True):
    """At most one of shape, mask and text."""

    shape: Annotated[ShapeName | None, about("A bundled shape.")] = None
    mask: Annotated[str | None, about("Instead: a picture or an SVG, whose silhouette is the shape.", "file")] = None
    text: Annotated[str | None, about("Instead: a word.")] = None
    font: Annotated[str | None, about("A font's file, for the word. Automatic: a black sans.", "file")] = None
    font_weight: Annotated[FontWeight | None, about(f"{ABOUT_WEIGHT} Automatic: black.")] = None

    @property
    def has_figure(self) -> bool:
        return bool(self.shape or self.mask or self.text)


class EndSettings(ShapeSettings, frozen=True, kw_only=True):
    start: Annotated[Place | Point | None, about("A maze's entrance: a place, or [x, y] in mm.")] = None
    end: Annotated[Place | Point | None, about("A maze's exit: a place, or [x, y] in mm.")] = None
    min_length: Annotated[Count, about("Try further mazes until the route has at least this many cells.")] = 1
    refit: Annotated[bool, about("Try automatic columns again until they suit the shape or the hidden figure.")] = True
    difficulty: Annotated[LevelName | None, about("How much a maze misleads. Unset: as the generator leaves it.")] = (
        None
    )


class Truchet(EndSettings, frozen=True, kw_only=True):
    """A tiling."""

    tiles: Annotated[TileSetName, about("The tile set.")] = "arc"
    columns: Annotated[
        Count | None, about("Tiles across, or round a form. Automatic: to suit the tile set, or rows.")
    ] = None
    rows: Annotated[
        Count | None, about("Tiles down, or after which a form repeats inwards. Automatic: as many as fill the page.")
    ] = None
    bias: Annotated[Share | Gradient | None, about("The chance of rotation 0. Automatic: all equally likely.")] = None
    weights: Annotated[
        tuple[Weight | Gradient, ...] | dict[str, Weight | Gradient] | None,
        about("Instead of bias: a weight for each distinct rotation, or a table of weights by motif."),
    ] = None
    empty: Annotated[Share | Gradient, about("The share of empty tiles.")] = 0.0
    layout: Annotated[tuple[str, ...] | None, about('Instead of chance: rows of rotations, "." for empty.')] = None
    levels: Annotated[int, Meta(ge=1, le=8), about("Multiscale: the number of tile sizes.")] = 4
    split: Annotated[Share | Gradient, about("Multiscale: the chance that a tile divides.")] = 0.5
    subset: Annotated[
        Literal["all", "arcs", "curves", "straight", "flowing", "beads"],
        about("Which motifs to use, where the set has subsets."),
    ] = "all"
    border: Annotated[Literal["cut", "lobes"], about("Multiscale: cut straight, or left with its lobes.")] = "cut"
    motifs: Annotated[
        dict[str, Annotated[str | tuple[str, ...], about("An SVG file, or a list of curves.", "motif")]] | None,
        about('Custom: each motif, as bend = ["arc N E", "arc S W"] or leaf = "leaf.svg".'),
    ] = None
    grid: Annotated[Literal["square", "hex", "triangle"], about("Custom: the shape of the tiles.")] = "square"
    image: Annotated[str | None, about("A picture that steers the tiles.", "file")] = None
    portrait: Annotated[
        bool, about("Make a face in the image plain: more tiles, its features brought out, and no lone dark tiles.")
    ] = True
    steer: Annotated[
        Literal["weight", "empty", "size"],
        about("What the picture changes: weight or empty in line tiles, or size in multiscale."),
    ] = "weight"
    crossings: Annotated[Share | Gradient | None, about("Knot: the share of crossing tiles. Automatic: 0.6.")] = None
    interlace: Annotated[bool | None, about("Strands go over and under. Automatic: for knots, or with a casing.")] = (
        None
    )
    wrap: Annotated[bool, about("Make the page a tile that repeats without a seam.")] = False
    symmetry: Annotated[SymmetryName, about("Make the tiles and their colours symmetric.")] = "none"
    form: Annotated[FormName | None, about("Bend the tiling round one hub, or two.")] = None
    repeats: Annotated[int, Meta(ge=1, le=1000), about("Form: how many times the pattern comes round.")] = 1
    twist: Annotated[
        int | None,
        about("Spiral: the rows gained in one turn; below 0, the other way. Automatic: a third of the columns."),
    ] = None
    hub: Annotated[Length | None, about("Form: the width of its hub. Automatic: to suit the pen.", "length")] = None
    maze: Annotated[ModeName, about("How to make it a valid maze.")] = "none"
    frame: Annotated[
        bool | None, about("Draw the border. Automatic: for turn and doors, and for lines cut on a shape.")
    ] = None


class Maze(EndSettings, frozen=True, kw_only=True):
    """A classic maze."""

    grid: Annotated[GridName, about("The shape of the cells.")] = "square"
    columns: Annotated[Count | None, about("Cells across. Automatic: 30, or to suit rows or the shape.")] = None
    rows: Annotated[Count | None, about("Cells down, or rings. Automatic: as many as fill the page.")] = None
    algorithm: Annotated[GeneratorName, about(f"The generator. These need a square grid: {_SQUARE_ONLY}.")] = (
        "backtracker"
    )
    newest: Annotated[Share, about("Growing tree: the chance of growing from the newest cell.")] = 0.5
    braid: Annotated[Share, about("The share of dead ends opened into loops.")] = 0.0
    weave: Annotated[Share, about("On a square grid: how often a passage goes under another.")] = 0.0
    floors: Annotated[int, Meta(ge=1, le=9), about("Levels side by side, joined by stairs.")] = 1
    outline: Annotated[
        Literal["cells", "smooth"] | None,
        about("A shape's edge: whole cells, or its true outline. Automatic: smooth for a bundled drawing."),
    ] = None
    image: Annotated[
        str | None, about("A picture that sets the weight of the walls, and leads a flow grid's corridors.", "file")
    ] = None
    flow: Annotated[
        PatternName | None, about("Flow grid: how corridors run where no picture or outline leads them.")
    ] = None
    shading: Annotated[
        ShadingName | None,
        about("Flow grid: a picture's tones come mostly from the lines' width, or all from their spacing."),
    ] = None
    cell_size: Annotated[
        Gradient | None, about("Organic grid: how cells change in size, from 0 to 1, which is three times as wide.")
    ] = None
    file: Annotated[str | None, about("A text maze to draw, instead of generating one.", "file")] = None
    file_walls: Annotated[str | None, about("The characters that are wall in that file.")] = None
    layout: Annotated[
        Literal["posts", "box", "blocks"] | None, about("How a .txt is written. Automatic: posts, or blocks as read.")
    ] = None
    walls: Annotated[
        Literal["lines", "rounded", "passages", "single-line"],
        about("Draw the walls, the passages as thick lines, or one closed line round the passages."),
    ] = "lines"


class Inset(Section, frozen=True, kw_only=True):
    """A clearing in the middle of the art, with words or a logo in it."""

    shape: Annotated[ShapeName, about("Its shape.")] = "circle"
    size: Annotated[Length | None, about("Its width. Automatic: to suit the art.", "length")] = None
    text: Annotated[str, about("Words, as large as fit. They may have several lines.")] = ""
    font: Annotated[str | None, about("A font's file. Automatic: Source Sans Pro.", "file")] = None
    font_weight: Annotated[FontWeight | None, about(f"{ABOUT_WEIGHT} Automatic: semibold.")] = None
    picture: Annotated[str | None, about("Instead of words: a picture, an SVG, or a bundled drawing.", "file")] = None
    colour: Annotated[
        str | None, about("One for the words or the logo. Automatic: the caption's, or the logo's own.", "colour")
    ] = None


class Reveal(ShapeSettings, frozen=True, kw_only=True):
    """A figure that the solution paints. A word or a shape is fitted inside; a mask lies over the whole art."""


class Edit(Section, frozen=True, kw_only=True):
    """One change by hand. Edits are made in order, after all else."""

    at: Annotated[tuple[Share, Share], about("Where, as shares of the art's width and height.")]
    do: Annotated[ActionName, about("Turn the tile there, open the nearest wall, or shut the nearest passage.")]
    counts: Annotated[
        tuple[Count, Count] | None, about("The columns and rows on which it was made. A recipe writes them in.")
    ] = None


class Picture(Section, frozen=True, kw_only=True):
    """How truchet.image or maze.image is read."""

    crop: Annotated[tuple[Share, ...], about("The part to use: left, top, right and bottom, as shares.")] = _WHOLE
    focus: Annotated[
        tuple[Share, Share], about("What is kept where the art has another shape: [0.5, 0] is the top.")
    ] = (0.5, 0.5)
    gamma: Annotated[
        float, Meta(ge=0.1, le=10), about("Above 1 lightens the middle tones, and below 1 darkens them.")
    ] = 1.0


class Sudoku(Section, frozen=True, kw_only=True):
    """A sudoku."""

    grade: Annotated[Grade, about("How hard a generated puzzle is.")] = "intermediate"
    puzzle: Annotated[str | None, about("81 digits, 0 or . for empty. Automatic: generated from the seed.")] = None


class Style(Section, frozen=True, kw_only=True):
    """Colours and lines."""

    background: Annotated[
        str, about("A CSS name, #rgb, #rrggbb, #rrggbbaa, rgb(), hsl() or transparent.", "colour")
    ] = "#f4ead5"
    ink: Annotated[str, about("The colour of lines.", "colour")] = "#14324f"
    palette: Annotated[
        str | tuple[str, ...],
        about("Colours, a bundled palette's name, a palette's file or a Coolors address.", "palette"),
    ] = "harbour"
    line_width: Annotated[
        Length | None, about("A length, or a percentage of the smallest tile or cell. 0 draws no lines.", "width")
    ] = None
    fill: Annotated[
        FillName | None,
        about("Automatic: two-colour for triangle and multiscale tiles, otherwise none."),
    ] = None
    fill_colour: Annotated[str | None, about("For two-colour. Automatic: the ink, tinted for doors.", "colour")] = None
    stroke: Annotated[
        StrokeName,
        about("Lines in the ink, the picture's colours, or the palette by strand, position or length."),
    ] = "ink"
    ramp: Annotated[Gradient, about("How the palette runs across the art, for a ramp.")] = Gradient()
    lines: Annotated[int, Meta(ge=1, le=64), about("Parallel lines to a strand. Bands have several unless told.")] = 1
    ribbon: Annotated[Length | None, about("The width of a ribbon. Automatic: to suit the tiles.", "width")] = None
    casing: Annotated[str | None, about("The colour of an outline round lines, passages and routes.", "colour")] = None
    casing_width: Annotated[Length, about("The width of that outline.", "width")] = "4%"
    ends: Annotated[Literal["cut", "round"], about("How a tiling's lines end at its border.")] = "cut"
    markers: Annotated[bool, about("Mark the start and the finish of a maze.")] = True
    start_colour: Annotated[
        str, about("Of the start mark. The default gives way where it would not show.", "colour")
    ] = "#1f9d55"
    finish_colour: Annotated[
        str, about("Of the finish mark. The default gives way where it would not show.", "colour")
    ] = "#d92b2b"
    start_picture: Annotated[str | None, about(f"Beside the entrance. {_ABOUT_PICTURE}", "file")] = None
    finish_picture: Annotated[str | None, about(f"Beside the exit. {_ABOUT_PICTURE}", "file")] = None
    start_text: Annotated[str, Meta(max_length=200), about("Words beside the entrance, in the caption's font.")] = ""
    finish_text: Annotated[str, Meta(max_length=200), about("Words beside the exit.")] = ""


class Solution(Section, frozen=True, kw_only=True):
    """When present, the route is drawn, or a sudoku is filled in."""

    solver: Annotated[SolverName, about("The method.")] = "bfs"
    colour: Annotated[str, about("Of the route. The default gives way where it would not show.", "colour")] = "crimson"
    width: Annotated[Length | None, about("The width of the route. Automatic: to suit the corridors.", "width")] = None
    start: Annotated[Point | None, about("Where to start, in mm. Automatic: the maze's own start.")] = None
    end: Annotated[tuple[Point, ...], about("Points of which to reach any. Empty: the maze's own finish.")] = ()
    show: Annotated[tuple[Overlay, ...], about("Also draw visited cells, Trémaux's marks or filled dead ends.")] = ()


class Motion(Section, frozen=True, kw_only=True):
    """How `mazeart animate` makes it move."""

    kind: Annotated[
        Literal["route", "draw", "turn", "drift", "zoom"] | None,
        about("The route or the pen draws, tiles turn, colours drift, or a form zooms. Automatic: to suit the piece."),
    ] = None
    seconds: Annotated[float, Meta(ge=0.1, le=600), about("The length of the film.")] = 6.0
    fps: Annotated[float, Meta(ge=1, le=120), about("Frames a second.")] = 30.0
    order: Annotated[Literal["wave", "random"], about("Turn: rings spread from the middle, or tiles go by chance.")] = (
        "wave"
    )


class PlayLabels(Section, frozen=True, kw_only=True):
    """Every word of a playable page. "" leaves one out."""

    maze: Annotated[str, about("The page's title, where there is no caption.")] = "A maze for you"
    instructions: Annotated[str, about("Above the poster, until the first move.")] = "Lead the dot through the maze"
    hint: Annotated[str, about("On a button.")] = "Hint"
    restart: Annotated[str, about("On a button.")] = "Restart"
    undo: Annotated[str, about("On the button that brings a line back.")] = "Undo"
    stairs: Annotated[str, about("On the button that leads to another floor.")] = "Take the stairs"
    zoom: Annotated[str, about("The name of the magnifying glass.")] = "Zoom"
    finished: Annotated[str, about("At the finish. It may be a message of several lines.")] = "You made it!"
    hints: Annotated[str, about("With the number taken, which follows it or takes the place of {n}.")] = "Hints: {n}"
    again: Annotated[str, about("On the button at the finish.")] = "Play again"
    browser: Annotated[str, about("Shown by previews, which cannot play it.")] = "Open this file in a browser to play."
    language: Annotated[str, about("The language of these words, such as fr, for screen readers.")] = "en"


class Print(Section, frozen=True, kw_only=True):
    """How `mazeart render --separations` turns the picture into plates."""

    inks: Annotated[
        tuple[str, ...] | None, about("The colours of your inks. Automatic: an ink for each flat colour.", "colours")
    ] = None
    trap: Annotated[Length, about("How far a lighter ink spreads under a darker one.", "length")] = "0mm"
    opaque: Annotated[
        bool | None, about("Whether inks hide what is under them. Automatic: if one is lighter than the paper.")
    ] = None


class Plot(Section, frozen=True, kw_only=True):
    """How `mazeart plot` turns the picture into pen strokes."""

    hatch: Annotated[
        Length | None,
        about("The spacing of the hatch; 0 for outlines only. Automatic: 1mm, or solid where pens mix.", "length"),
    ] = None
    hatch_angle: Annotated[Degrees, about("Its slope, anticlockwise from level.")] = 45.0
    hatch_style: Annotated[Literal["lines", "cross", "concentric"], about("The kind of hatch.")] = "lines"
    pens: Annotated[
        tuple[str, ...] | None, about("The colours of your pens. Automatic: a pen for each colour.", "colours")
    ] = None
    pen_width: Annotated[Length, about("The width of the line that your pens draw.", "length")] = "0.4mm"
    passes: Annotated[bool, about("Draw lines wider than the pen in several passes.")] = False
    device: Annotated[
        str | None, about("A bundled profile or a .toml file. Automatic: no limit, or the 7475A for HPGL.", "device")
    ] = None
    cut: Annotated[bool, about("Cut round all that is inked, for a laser, a router or a vinyl cutter.")] = False
    kerf: Annotated[Length, about("The width that the cutter takes away. Outlines move out by half.", "length")] = "0mm"
    stretch: Annotated[
        Length | None, about("How far a line runs in one pen, where pens mix. Automatic: 120 across the art.", "length")
    ] = None
    pause_after: Annotated[
        Length | None,
        about('The line that one pen can draw, such as "200m". Then it pauses for a fresh one.', "length"),
    ] = None
    board: Annotated[bool | None, about("Also cut the outline of a backing board. Automatic: for a maze.")] = None
    tabs: Annotated[Length, about("The width of the uncut tabs that keep pieces in the sheet.", "length")] = "0mm"
    height: Annotated[Length, about("For .stl: the height of the walls.", "length")] = "8mm"
    base: Annotated[Length, about("For .stl: the thickness of the plate under them.", "length")] = "2mm"


class Settings(Section, frozen=True, kw_only=True):
    """A mazeart preset. It needs one of truchet, maze and sudoku."""

    format: Annotated[int, Meta(ge=1), about("The version of the preset format.")] = FORMAT
    description: Annotated[str, about("One line about the piece.")] = ""
    seed: Annotated[Seed, about("The same seed gives the same design.")] = 0
    page: Page = Page()
    caption: Caption = Caption()
    truchet: Truchet | None = None
    maze: Maze | None = None
    sudoku: Sudoku | None = None
    inset: Inset | None = None
    reveal: Reveal | None = None
    picture: Picture | None = None
    edit: tuple[Edit, ...] = ()
    style: Style = Style()
    solution: Solution | None = None
    plot: Plot = Plot()
    print: Print | None = None
    motion: Motion | None = None
    labels: PlayLabels | None = None

    @property
    def subject(self) -> str:
        return next(subject for subject in SUBJECTS if getattr(self, subject))

    def value_of(self, key: str) -> Any:
        """By a dotted key. None if its section is absent."""
        value: Any = self
        for name in key.split("."):
            value = getattr(value, name, None)
        return value
