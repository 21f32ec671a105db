"""The analyses: plain functions from a data set and settings to a result."""
