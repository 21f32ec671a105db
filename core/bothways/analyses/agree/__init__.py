"""Comparing two methods of measurement."""
