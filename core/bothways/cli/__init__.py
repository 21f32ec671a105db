"""The subcommands. They need no display."""
