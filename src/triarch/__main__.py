"""`python -m triarch`."""

import sys

from triarch.cli import main

if __name__ == "__main__":
    sys.exit(main())
