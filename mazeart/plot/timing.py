"""How long a machine takes, found by planning its motion as its own controller does.

The speed at a corner follows the junction deviation of Sonny Jeon's GRBL, which the AxiDraw uses too.
"""

import msgspec
import numpy as np

from mazeart.plot.devices import Device
from truchet.arrays import Reals
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import joints

_SLICES_TO_RAMP, _SLICES_TO_PEAK = 2, 6
"""A controller that changes speed in slices of time needs so many for one ramp, and for one up and one down."""
_BATCH = 4000
"""Segments planned at a time, to bound the memory. The stop that this adds between batches is too short to matter."""


def seconds(strokes: Paths, device: Device) -> float:
    """From home, through every stroke, and back."""
    lifted = np.abs(np.append(strokes.starts, 0) - np.append(0, strokes.ends))
    rest = np.zeros(len(lifted))
    lifted_device = msgspec.structs.replace(device, acceleration=device.travel_acceleration or device.acceleration)
    travelling = _moves(lifted, rest, rest, device.travel_speed, lifted_device)
    owner = strokes.owner
    batches = (slice(low, low + _BATCH) for low in range(0, len(strokes.segments), _BATCH))
    stretches = (Paths.runs(strokes.segments[batch], owner[batch]) for batch in batches)
    drawing = sum(_drawing(each.flattened(device.chord), device) for each in stretches)
    return drawing + travelling + len(strokes) * device.lift_seconds


def _drawing(lines: Paths, device: Device) -> float:
    lengths = lines.segments.lengths
    gain = 2 * device.acceleration
    straightness = np.cos(joints(lines)[1] / 2)
    corners = device.acceleration * device.cornering * straightness / np.maximum(1 - straightness, 1e-12)
    # Squares of speeds, at the end of each line. They change by at most `gain` to the millimetre.
    squares = np.append(0, np.minimum(corners, device.draw_speed**2))
    squares[lines.offsets] = 0
    run_up = gain * np.append(0, np.cumsum(lengths))
    squares = np.minimum.accumulate(squares - run_up) + run_up
    squares = (np.minimum.accumulate((squares + run_up)[::-1])[::-1] - run_up).clip(0)
    return _moves(lengths, np.sqrt(squares[:-1]), np.sqrt(squares[1:]), device.draw_speed, device)


def _moves(lengths: Reals, entering: Reals, leaving: Reals, speed: float, device: Device) -> float:
    """Each speeds up, cruises if it has room, and slows down. One too brief for that is a single ramp."""
    acceleration = device.acceleration
    ends = (entering**2 + leaving**2) / 2
    peak = np.sqrt(np.minimum(acceleration * lengths + ends, speed**2))
    cruise = (lengths - (peak**2 - ends) / acceleration).clip(0)
    times = (2 * peak - entering - leaving) / acceleration + cruise / speed
    brief = (times > _SLICES_TO_RAMP * device.slice_seconds) & (times < _SLICES_TO_PEAK * device.slice_seconds)
    times[brief] = 2 * lengths[brief] / ((peak + entering) / 2 + leaving)[brief]
    return float(times.sum())
