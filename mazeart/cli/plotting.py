"""The files of `mazeart plot`. All that can be refused is refused before the first is written."""

from collections.abc import Sequence
from typing import NamedTuple

from mazeart.base.errors import InputError
from mazeart.base.files import extension_of
from mazeart.base.formats import extensions
from mazeart.base.outputs import Guard
from mazeart.cli.options import check_distinct, check_outputs, wrote
from mazeart.pipeline.piece import Piece
from mazeart.plot import Plot


class Order(NamedTuple):
    """What was asked for on the command line."""

    outputs: Sequence[str]
    preview: str | None
    per_pen: bool
    start_at: str | None
    backwards: bool
    panel: int | None

    @property
    def solids(self) -> list[str]:
        return [output for output in self.outputs if extension_of(output) == "stl"]

    @property
    def flat(self) -> list[str]:
        return [output for output in self.outputs if output not in self.solids]

    @property
    def previews(self) -> list[str]:
        return [self.preview] if self.preview else []

    @property
    def resumes(self) -> bool:
        return self.start_at is not None or self.backwards

    def check(self, guard: Guard) -> None:
        """As far as can be done before the piece is made."""
        for output in self.outputs:
            if extension_of(output) in set(extensions("page")) - set(extensions("plot")):
                cure = "write .svg, .hpgl, .gcode, .dxf or .stl, or name it with --preview"
                raise InputError(f"is no plotter file; {cure}", source=output)
        check_outputs(self.outputs, extensions("plot"), guard)
        check_outputs(self.previews, extensions("page"), guard)
        if self.solids and (self.resumes or self.panel is not None or (self.per_pen and not self.flat)):
            problem = "is a solid, which has no strokes; remove --start-at, --backwards, --panel and --per-pen"
            raise InputError(problem, source=self.solids[0])

    def strokes(self, piece: Piece) -> Plot:
        """The part of the plot that is wanted, once it is sure that every file can be made of it."""
        plot = piece.plot()
        if self.panel is not None:
            plot = plot.panel(self.panel)
        if self.resumes:
            plot = plot.resumed(1 if self.start_at is None else self.start_at, backwards=self.backwards)
        files = [file for output in self.flat for file in plot.files(output, per_pen=self.per_pen)]
        if self.per_pen and len(piece.sheet.panels) == 1:
            for output in self.flat:
                files += piece.guard.check_series(output, len(plot.layers()))
        check_distinct([*files, *self.previews])
        for output in self.flat:
            plot.check(extension_of(output), per_pen=self.per_pen)
        return plot


def write_plots(piece: Piece, order: Order, *, as_json: bool) -> object:
    """Gives the report of the first file: its figures, or its text."""
    from mazeart.pipeline.plotting import solid_of

    if order.solids and not order.flat:
        solid = solid_of(piece)
        for output in order.solids:
            wrote(*solid.save(output))
        if order.preview:
            solid.save_preview(order.preview)
            wrote(order.preview)
        return solid.report() if as_json else solid.table()
    plot = order.strokes(piece)
    for output in order.solids:
        wrote(*plot.save(output))
    for output in order.flat:
        wrote(*plot.save(output, per_pen=order.per_pen))
    if order.preview:
        plot.save_preview(order.preview)
        wrote(order.preview)
    kind = extension_of(order.outputs[0]) if order.outputs else None
    report = plot.report if as_json else plot.table
    return report(kind, per_pen=order.per_pen)
