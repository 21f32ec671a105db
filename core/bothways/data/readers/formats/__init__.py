"""One file for each format that is not plain text."""
