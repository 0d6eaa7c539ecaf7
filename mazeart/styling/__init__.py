"""From a scene to layers of marks, for the screen or for a pen."""
