"""The plain way to draw an A1 poster of 100 × 141 arc tiles: stroke each arc, then write_to_png."""

import math
import random
import sys

import cairo

WIDTH, HEIGHT, SIDE = 7016, 9933, 70.16
surface = cairo.ImageSurface(cairo.FORMAT_RGB24, WIDTH, HEIGHT)
context = cairo.Context(surface)
context.set_source_rgb(0.96, 0.92, 0.84)
context.paint()
context.set_source_rgb(0.08, 0.2, 0.31)
context.set_line_width(0.174 * SIDE)
random.seed(0)
for y in range(141):
    for x in range(100):
        for across, down, quarter in random.choice((((1, 0, 1), (0, 1, 3)), ((0, 0, 0), (1, 1, 2)))):
            context.arc(
                (x + across) * SIDE, (y + down) * SIDE, SIDE / 2, quarter * math.pi / 2, (quarter + 1) * math.pi / 2
            )
            context.stroke()
surface.write_to_png(sys.argv[1])
