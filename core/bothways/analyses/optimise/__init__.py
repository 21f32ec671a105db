"""Finding a line by iteration."""
