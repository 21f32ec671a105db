"""Finding which line suits the data, by simulation."""
