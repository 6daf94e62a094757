"""Compiler options: how each compiler spells them, and what others take in their place."""
