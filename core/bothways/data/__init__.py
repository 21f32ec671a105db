"""From a file or the generator to the points that an analysis can use."""
