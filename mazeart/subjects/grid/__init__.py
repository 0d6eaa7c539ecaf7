"""From a preset's [maze] to a scene."""
