"""Sudoku: the board, human techniques, search, generation and file formats."""
