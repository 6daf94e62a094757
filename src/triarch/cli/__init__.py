"""The `triarch` command."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence

from triarch.errors import TriarchError


def _run(arguments: list[str]) -> int:
    # Job scripts and prologues call detect, and loading argparse takes longer than detection. So
    # its usual forms go around that.
    words = [word for word in arguments if word != "--json"]
    flags, paths = words[1::2], words[2::2]
    plain = flags == ["--machine"] * len(paths) and not any(p.startswith("-") for p in paths)
    if arguments[:1] == ["detect"] and plain:
        from triarch.cli.detect import report

        return report(paths, as_json=words != arguments)
    from triarch.cli.parser import dispatch

    return dispatch(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for bad input."""
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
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
    """`main` for a process of its own, with no garbage collection that only costs time."""
    if sys.argv[1:2] == ["detect"]:  # inspect must free the members of a large wheel as it goes
        gc.disable()
    status = main()
    gc.freeze()
    return status
