"""The pages of a method comparison."""
