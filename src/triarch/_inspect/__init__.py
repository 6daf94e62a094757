"""Reads the device code in libraries, programs, objects, archives and wheels."""
