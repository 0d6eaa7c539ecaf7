"""What print-on-demand services ask of an interior. Lengths are in inches."""

from typing import NamedTuple

from mazeart.base.errors import InputError, log
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Raster
from truchet.geometry.box import Box

_GUTTERS = ((150, 0.375), (300, 0.5), (500, 0.625), (700, 0.75), (10**9, 0.875))
"""The least gutter for a book of up to so many pages."""
_LARGE_WIDTH = 8.25


class Printer(NamedTuple):
    name: str
    fewest_pages: int
    most_pages: int
    most_large_pages: int
    margin: float
    margin_with_bleed: float
    bleed: float = 0.125
    bleeds_at_spine: bool = False
    insists: bool = True
    """If not, what it asks is only advice."""

    def gutter(self, pages: int) -> float:
        return max(self.margin, next(inches for most, inches in _GUTTERS if pages <= most))

    def objects(self, setting: str, problem: str) -> None:
        if self.insists:
            raise InputError(problem, setting)
        log.warning("%s: %s", setting, problem)

    def check(self, pages: int, trim: Box, gutter: float, margin: float, *, bleeds: bool) -> None:
        """The gutter and the margin are in millimetres."""
        outer = self.margin_with_bleed if bleeds else self.margin
        for setting, given, needed in (("gutter", gutter, self.gutter(pages)), ("margin", margin, outer)):
            if given < needed * INCH - 1e-6:
                self.objects(f"page.{setting}", f'{self.name} needs more here; use at least "{needed:g}in"')
        most = self.most_large_pages if trim.width > _LARGE_WIDTH * INCH else self.most_pages
        if not self.fewest_pages <= pages <= most:
            limit = (
                f"at least {self.fewest_pages}; raise a section's count to fill {self.fewest_pages - pages} more"
                if pages < self.fewest_pages
                else f"at most {most}; lower a section's count to spare {pages - most}"
            )
            self.objects("section", f"the book has {pages} pages, and {self.name} takes {limit}")

    def warn_of_transparency(self, page: Drawing, number: int) -> bool:
        if found := self.insists and any(not (isinstance(m, Raster) or m.colour.opaque) for m in page.marks()):
            log.warning("page %d has transparency, which %s may flatten badly; use opaque colours", number, self.name)
        return found


ANY_PRINTER = Printer("a print-on-demand service", 24, 10**9, 10**9, 0.25, 0.375, bleed=0, insists=False)
PRINTERS = {
    "kdp": Printer("KDP", 24, 828, 590, 0.25, 0.375),
    "ingram": Printer("IngramSpark", 18, 1200, 1200, 0.5, 0.5),
    "lulu": Printer("Lulu", 32, 800, 800, 0.5, 0.5, bleeds_at_spine=True),
}
