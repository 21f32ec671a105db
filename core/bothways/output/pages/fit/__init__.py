"""The pages of a fit."""
