"""Tables as descriptions, and as files."""
