"""Pages, lettering, and the layers that show each subject."""
