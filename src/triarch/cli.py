"""The `triarch` command."""

from __future__ import annotations

import signal
import sys
from collections.abc import Sequence

from triarch._cli import streams
from triarch._cli.parser import dispatch
from triarch._model.errors import TriarchError
from triarch._system.files import fix_for


def _run(arguments: list[str]) -> int:
    try:
        with streams.checked_output():
            return dispatch(arguments)
    except TriarchError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        raise streams.ReaderGoneError from None
    except OSError as error:
        what = f"cannot use {error.filename}." if error.filename else "cannot go on."
        print(TriarchError(what, f"{error.strerror or error}.", fix_for(error)), file=sys.stderr)
    return 2


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for bad input, or for output that cannot be written."""
    try:
        with streams.checked_errors():
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except streams.ReaderGoneError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def program() -> int:
    """The entry point of the `triarch` script."""
    return main()
