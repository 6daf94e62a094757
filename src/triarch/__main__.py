"""Runs the `triarch` command as `python -m triarch`."""

import sys

from triarch.cli import program

if __name__ == "__main__":
    sys.exit(program())
