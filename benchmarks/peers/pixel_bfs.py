"""A plain breadth-first search over the pixels of a maze, from its top gap to its bottom one."""

import sys
from collections import deque

from PIL import Image

image = Image.open(sys.argv[1]).convert("L")
(width, height), pixels = image.size, image.load()
start, goal = (next((x, y) for x in range(width) if pixels[x, y] > 127) for y in (0, height - 1))
before, queue = {start: None}, deque([start])
while (here := queue.popleft()) != goal:
    x, y = here
    for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
        if 0 <= near[0] < width and 0 <= near[1] < height and near not in before and pixels[near] > 127:
            before[near] = here
            queue.append(near)
length = 0
while here:
    here, length = before[here], length + 1
print(length)
