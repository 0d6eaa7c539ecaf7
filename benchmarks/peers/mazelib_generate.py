"""mazelib's backtracker at 316 × 316, and nothing else."""

from mazelib import Maze
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator

maze = Maze(1)
maze.generator = BacktrackingGenerator(316, 316)
maze.generate()
