"""Mazes: grids, shapes, generators, the graph that they all become, and its verification."""
