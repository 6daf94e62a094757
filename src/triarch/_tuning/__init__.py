"""The tuner, which measures profiles and a program's own settings."""
