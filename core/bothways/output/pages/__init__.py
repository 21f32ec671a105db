"""Each kind of result as pages of figures and tables, for the window, the terminal and the report."""
