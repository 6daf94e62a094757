"""The records that all other parts exchange. Nothing here imports from outside this package."""
