"""Parses the command line. Each command is a module here, imported only when it runs."""

from __future__ import annotations

import argparse
import importlib
import sys

import triarch
from triarch._system.locations import cmake_dir

_COMMANDS = {
    "detect": "show the GPUs, and what the hardware alone calls for",
    "plan": "show the whole decision with its reasons",
    "snapshot": "print this machine's raw facts, to build for it elsewhere",
    "env": "print the plan as variables for CMake, PyTorch and Kokkos",
    "flags": "print the plan as flags for Make, Autotools and OpenMP offload",
    "init": "start a project, or add Triarch's presets to one",
    "inspect": "show the device code in a binary, and whether it runs here",
    "grids": "find out which kernels a program launches on non-uniform grids",
    "run": "run a program with a tuning profile's variables",
    "tune": "find a project's fastest profiles and settings by measuring",
    "package": "build the conda packages into a local channel",
}


def dispatch(arguments: list[str]) -> int:
    """Runs the command that the arguments name."""
    if arguments and arguments[0] in _COMMANDS:
        name = arguments[0]
        command = importlib.import_module(f"triarch._cli.{name}")
        parser = argparse.ArgumentParser(f"triarch {name}", description=_COMMANDS[name])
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
    print(cmake_dir())
    return 0
