"""Presets: their schema, loading and overriding them, and the recipe inside each picture."""
