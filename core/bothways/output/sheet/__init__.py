"""A figure on paper: laid out in points from measured text, and then drawn."""
