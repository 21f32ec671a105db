"""Spreadsheets, read as they look."""
