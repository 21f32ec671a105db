"""The typeset report."""
