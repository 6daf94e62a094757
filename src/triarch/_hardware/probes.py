"""Asks the drivers' tools, each in a child process with a time limit."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import pwd
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from triarch._hardware.system import Probe, ProbeResult, ReportedGpu
from triarch._system import process

SECONDS = 10.0
# The child imports only this package from its folder, which may be another Python's site-packages.
_CHILD = """
import importlib, sys
sys.path[0], here, module, function = sys.argv[1:]
importlib.import_module(here.partition(".")[0])
del sys.path[0]
importlib.import_module(here).print_gpus(getattr(importlib.import_module(module), function))
"""


def program(name: str, usual_folder: str) -> str:
    """Returns the program's path on PATH, or else in the folder where its vendor puts it."""
    return shutil.which(name) or os.path.join(usual_folder, name)


def in_child(name: str, gpus: Callable[[], Iterable[ReportedGpu]]) -> Probe:
    """Returns a probe that runs `gpus` in a child, as a driver's library may crash or hang."""
    folder = str(Path(__file__).parents[__name__.count(".")])
    command = [sys.executable, "-c", _CHILD, folder, __name__, gpus.__module__, gpus.__name__]
    return Probe(name, lambda: run(command, _parse_child))


def print_gpus(gpus: Callable[[], Iterable[ReportedGpu]]) -> None:
    """Prints the GPUs as JSON. This is what the child process of `in_child` runs."""
    try:
        print("\n" + json.dumps([gpu._asdict() for gpu in gpus()]))
    except (RuntimeError, AttributeError) as error:  # hip-python without ROCm, or an old driver
        sys.exit(f"error: {error}")


def load_library(name: str) -> ctypes.CDLL:
    """Loads a driver's library, or exits if it is missing. Only a probe's child may call this."""
    for path in (name, f"/usr/lib/wsl/lib/{name}"):
        with contextlib.suppress(OSError):
            return ctypes.CDLL(path)
    sys.exit(f"{name} is not installed")


def call(library: ctypes.CDLL, function: str, *arguments: object) -> None:
    """Calls a driver's function, and exits if it fails. Only a probe's child may call this."""
    if status := getattr(library, function)(*arguments):
        sys.exit(f"{function} returned error {status}")


def run(
    command: list[str],
    parse: Callable[[str], list[ReportedGpu] | None],
    environment: dict[str, str] | None = None,
) -> ProbeResult:
    """Runs a tool, and returns the GPUs that it sees or the reason why it gave no answer."""
    outcome = process.run(command, SECONDS, environment)
    gpus = None if outcome.failure else parse(outcome.output)
    if gpus is not None:
        return ProbeResult(tuple(gpus))
    said = f": {anonymous(outcome.complaint())}" if outcome.output + outcome.errors else ""
    return ProbeResult(failure=(outcome.failure or "gave no usable answer") + said.rstrip("."))


def anonymous(text: str) -> str:
    """Removes folders and host and user names from a tool's error, as it goes into snapshots."""
    text = re.sub(r"(?<!\w)/(?!dev/)[^\s:]*/", ".../", text)
    host = os.uname().nodename
    users = [os.environ.get("USER"), os.environ.get("LOGNAME")]
    with contextlib.suppress(KeyError):  # A container's user may have no name.
        users.append(pwd.getpwuid(os.getuid()).pw_name)
    for name in (host, host.partition(".")[0], *users):
        if name:
            text = re.sub(rf"\b{re.escape(name)}\b", "...", text)
    return text


def _parse_child(output: str) -> list[ReportedGpu] | None:
    try:
        # A driver may print before the answer does.
        return [ReportedGpu(**gpu) for gpu in json.loads(output.splitlines()[-1])]
    except (ValueError, TypeError, IndexError):
        return None
