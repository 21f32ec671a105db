"""From bytes of text to rows of cells."""
