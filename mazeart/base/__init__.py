"""Errors, files, units, colours, limits and progress: what every other layer uses."""
