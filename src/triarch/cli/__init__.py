"""The `triarch` command. Each subcommand is a module here, imported only when it runs."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

import triarch
from triarch.errors import TriarchError

_COMMANDS = {
    "detect": "show the GPUs, and what the hardware alone calls for",
    "plan": "show the whole decision with its reasons",
    "snapshot": "print this machine's raw facts, to build for it elsewhere",
    "env": "print the plan as variables for CMake, PyTorch and Kokkos",
    "flags": "print the plan as flags for Make, Autotools and OpenMP offload",
    "init": "add Triarch's presets to a CMake project",
    "inspect": "show the device code in a binary, and whether it runs here",
}


def _formatter(prog: str) -> argparse.HelpFormatter:
    # A fixed width, as argparse would import shutil to find it, which takes as long as detection.
    return argparse.HelpFormatter(prog, width=98)


def _run(arguments: list[str]) -> int:
    if arguments and arguments[0] in _COMMANDS:
        name = arguments[0]
        command = importlib.import_module(f"triarch.cli.{name}")
        parser = argparse.ArgumentParser(
            f"triarch {name}", description=_COMMANDS[name], formatter_class=_formatter
        )
        command.add_arguments(parser)
        return int(command.run(parser.parse_args(arguments[1:])))

    parser = argparse.ArgumentParser("triarch", description=triarch.__doc__)
    parser.add_argument("--version", action="version", version=triarch.__version__)
    parser.add_argument("--cmake-dir", action="store_true", help="print the value for Triarch_DIR")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(arguments).cmake_dir:
        parser.print_help(sys.stderr)
        return 2
    from triarch.locations import cmake_dir

    print(cmake_dir())
    return 0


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
