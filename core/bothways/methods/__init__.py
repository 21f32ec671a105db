"""The estimators. Each is one file, and one line in `registry`."""
