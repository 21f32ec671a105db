"""Data sets: reading, editing and formulas."""
