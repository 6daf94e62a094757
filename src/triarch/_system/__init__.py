"""Files, processes and Triarch's own installation."""
