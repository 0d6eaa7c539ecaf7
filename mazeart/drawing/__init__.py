"""Marks, layers and pages, and lettering. It knows no subject."""
