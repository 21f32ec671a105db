"""Fitting lines."""
