"""Other people's files: pictures and text mazes."""
