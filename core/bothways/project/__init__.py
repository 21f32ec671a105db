"""The project: its value, its edits, its history and its file."""
