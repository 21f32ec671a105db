"""Icons, examples and the template of the report."""
