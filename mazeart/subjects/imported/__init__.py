"""Other people's mazes, read from text or from a picture, as scenes."""
