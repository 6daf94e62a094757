"""Reads a machine or a snapshot of one, whoever made its GPUs."""
