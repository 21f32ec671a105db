"""Figures on screen. Nothing here knows any statistics."""
