"""Results as tables, figures, text and files."""
