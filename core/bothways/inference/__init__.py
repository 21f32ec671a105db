"""What can be said about a fitted line: intervals, predictions, tests and diagnostics."""
