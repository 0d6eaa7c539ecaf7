"""The ways of drawing a grid's maze. Each is one entry here."""

from truchet.records import Value


class WallStyle(Value):
    share: float
    """The automatic width of its lines, as a share of a corridor."""
    rounded: bool = False
    draws_passages: bool = False
    """Whether the lines are the passages, with bare paper for walls."""
    weighted: bool = False
    """Whether a picture sets their weight, which rounds their ends."""
    one_line: bool = False
    """Whether one closed line round the passages stands for the walls."""

    def thickness(self, corridor: float, line_width: float) -> float:
        """Of the walls."""
        return corridor - line_width if self.draws_passages else line_width


WALL_STYLES = {
    "lines": WallStyle(0.16),
    "rounded": WallStyle(0.26, rounded=True),
    "passages": WallStyle(0.62, draws_passages=True),
    "single-line": WallStyle(0.2, one_line=True),
}
