"""Builds the conda packages for `triarch package`."""
