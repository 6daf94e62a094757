"""Reads a link command as the compiler and the linker do, for the device link."""
