"""A figure as a file, through matplotlib."""
