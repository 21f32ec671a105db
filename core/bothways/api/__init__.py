"""Bothways from Python."""
