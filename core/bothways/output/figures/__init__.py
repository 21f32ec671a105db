"""Figures as descriptions, and as files."""
