"""The one way through, from a source to a file, and its public face."""
