"""Moments that are estimated, because some values are only limits or outliers are to be discounted."""
