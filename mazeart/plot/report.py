"""What a plot's file holds, in figures and in words."""

from collections.abc import Sequence
from typing import Any

import msgspec

from mazeart.plot.devices import Device
from mazeart.plot.inking import Pen
from mazeart.plot.ordering import travel
from mazeart.plot.timing import seconds

SUMMED = ("strokes", "pen_down_mm", "pen_up_mm", "seconds")


def figures(pens: Sequence[Pen], layers: Sequence[int], device: Device) -> dict[str, Any]:
    """Strokes, ink, travel and estimated time, in all and for each pen."""
    rows = [_row(layer, pen, device) for layer, pen in zip(layers, pens, strict=True)]
    return {key: round(sum(row[key] for row in rows), 2) for key in SUMMED} | {"pens": rows}


def _row(layer: int, pen: Pen, device: Device) -> dict[str, Any]:
    return {
        "layer": layer,
        "pen": pen.number,
        "name": pen.name,
        "colour": pen.colour.hex,
        "fresh": pen.fresh,
        "first_stroke": pen.numbers[0],
        "strokes": len(pen.strokes),
        "pen_down_mm": round(float(pen.strokes.lengths.sum()), 2),
        "pen_up_mm": round(travel(pen.strokes), 2),
        "seconds": round(seconds(pen.strokes, msgspec.structs.replace(device, draw_speed=device.speed(pen.task))), 1),
    }


def table(report: dict[str, Any]) -> list[str]:
    lines = [f"{'layer':<20}{'pen':>4}{'strokes':>9}{'ink':>11}{'travel':>11}{'min:s':>10}{'from':>9}"]
    labelled = [(f"{row['layer']} {row['name']}{' fresh' if row['fresh'] else ''}", row) for row in report["pens"]]
    for label, row in [*labelled, ("total", report)]:
        minutes, rest = divmod(round(row["seconds"]), 60)
        lengths = f"{row['pen_down_mm'] / 1000:>9.2f} m{row['pen_up_mm'] / 1000:>9.2f} m"
        first = f"{row['first_stroke']:>9}" if "first_stroke" in row else ""
        lines.append(f"{label:<20}{row.get('pen', ''):>4}{row['strokes']:>9,}{lengths}{minutes:>7}:{rest:02}{first}")
    if added := report.get("mixing_strokes"):
        lines.append(f"Mixing the pens costs {added:,} strokes more than one pen; a longer plot.stretch costs fewer.")
    is_cut = "pieces" in report
    if report["narrowest_mm"] is not None:
        with_what = "" if is_cut else ", with this pen"
        lines.append(f"The narrowest corridor is {report['narrowest_mm']:.2f} mm wide{with_what}.")
    if not is_cut:
        return lines
    if report["tabs"]:
        lines.append(f"It makes {report['pieces']:,} pieces, which {report['tabs']:,} tabs keep in the sheet.")
    elif loose := report["loose_pieces"]:
        lines.append(f"It makes {report['pieces']:,} pieces, so {loose:,} will come loose from the largest.")
    else:
        lines.append("It makes one piece, with none loose.")
    if report["thinnest_mm"] is not None:
        lines.append(f"The thinnest part is {report['thinnest_mm']:.2f} mm wide.")
    return lines
