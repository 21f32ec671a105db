"""From a data set and settings to the points, their errors, and their moments."""
