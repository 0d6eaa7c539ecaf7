"""Tilings as mazes."""
