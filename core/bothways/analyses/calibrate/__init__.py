"""Calibrating against standards, and reading unknowns from the line."""
