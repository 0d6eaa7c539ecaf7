"""Reading a maze from pixels, in stages.

1. `light` finds the sheet and evens the light on it.
2. `marks` finds coloured marks, and `walls` the walls, as faint as they can be without sealing the floor.
3. `surroundings` parts the maze from frames, captions and page edges.
4. `floor_plan` finds its gaps and centre lines, of which `necks` shuts those that pass a break in a wall.
"""
