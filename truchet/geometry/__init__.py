"""Exact lines and arcs, and the networks, regions and outlines that they make. It knows no tiles."""
