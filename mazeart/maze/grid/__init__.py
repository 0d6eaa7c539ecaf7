"""Classic mazes: grids, their shapes, and the generators that carve them."""
