"""Checking an installation against answers that are known."""
