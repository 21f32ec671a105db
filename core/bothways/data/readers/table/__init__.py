"""From rows of cells to a data set: the header, the columns, and the rows that are not data."""
