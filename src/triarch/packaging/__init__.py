"""Building the conda packages."""
