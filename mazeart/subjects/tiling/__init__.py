"""From a preset's [truchet] to a scene."""
