"""The entry points of the `triarch` command."""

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
    """Runs the `triarch` command, and returns its exit status.

    `arguments` is the command line without the program's name, by default `sys.argv[1:]`. The
    status is 2 for bad input or for output that cannot be written, 130 after Ctrl-C, and 141 if the
    output is a pipe that its reader has closed. As usual with argparse, a usage error, `--help` and
    `--version` raise SystemExit.
    """
    try:
        with streams.checked_errors():
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except streams.ReaderGoneError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def program() -> int:
    """Runs `main` on `sys.argv` and returns its status. The `triarch` script calls this."""
    return main()
