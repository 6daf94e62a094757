"""Detects the GPU, chooses the compiler and sort library for it, and tells the build."""

__version__ = "0.1.0"
