"""The `triarch` command."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from triarch._cli.parser import dispatch
from triarch._model.errors import TriarchError


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for bad input."""
    try:
        status = dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def program() -> int:
    """The entry point of the `triarch` script."""
    return main()
