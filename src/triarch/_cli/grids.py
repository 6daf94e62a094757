"""`triarch grids record`, which lists the kernels that a program launches on non-uniform grids."""

from __future__ import annotations

import argparse
import json
import re
import sys

from triarch._grids.record import UNNAMED, Launch, Recording, record
from triarch._model.errors import printable
from triarch._system.files import write_atomically
from triarch._system.quoting import cmake_text

_SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "run a program, and list the kernels that it launches on non-uniform grids"
    steps = parser.add_subparsers(required=True, metavar="STEP", dest="step")
    step = steps.add_parser("record", help=summary, description=summary)
    step.add_argument("--json", action="store_true", help="print JSON, which `flags --grids` reads")
    step.add_argument("--output", metavar="FILE", help="write the report here too")
    step.add_argument("command", nargs="+", metavar="-- CMD", help="the program and its arguments")


def _sizes(launch: Launch) -> str:
    pairs = list(zip(launch.global_size, launch.local_size))
    while len(pairs) > 1 and pairs[-1] == (1, 1):
        pairs.pop()
    whole, part = ("x".join(map(str, sizes)) for sizes in zip(*pairs))
    return f"global {whole}, block {part}"


def _cmake(recording: Recording) -> str:
    seen = {launch.kernel for launch in recording.launches}
    partial: dict[str, list[str]] = {}
    for launch in recording.launches:
        if not launch.uniform:
            partial.setdefault(launch.kernel, []).append(_sizes(launch))
    lines = [
        f"# Triarch saw only this run: {len(partial)} of {len(seen)} kernels had a partial block.",
        "# Other input may launch other kernels, or these with other sizes.",
    ]
    if not seen:
        lines.append("# There was no HIP module launch or OpenCL launch. <<<>>> is always uniform.")
    if recording.status:
        lines.append(f"# The program ended with status {recording.status}, so it may not be done.")
    for function in recording.unwatched:
        lines.append(f"# A second library's {function} was looked up, and was not watched.")
    if partial.keys() - {UNNAMED}:
        lines.append("NONUNIFORM_KERNELS")
    for name, sizes in partial.items():
        word = name if re.fullmatch(r"[\w:]+", name) else cmake_text(printable(name))
        more = f"; and {len(sizes) - _SHOWN} more" if len(sizes) > _SHOWN else ""
        lead = (
            "# A kernel whose name the runtime did not give:" if name == UNNAMED else f"  {word}  #"
        )
        lines.append(f"{lead} {'; '.join(sizes[:_SHOWN])}{more}")
    return "\n".join(lines) + "\n"


def _json(recording: Recording) -> str:
    document = {
        **recording.declaration().as_json(),
        "note": "Only this run was seen.",
        "status": recording.status,
        "unwatched": recording.unwatched,
        "launches": [launch._asdict() for launch in recording.launches if not launch.uniform],
    }
    return json.dumps(document, indent=2) + "\n"


def run(arguments: argparse.Namespace) -> int:
    # With --json, the program's output goes to stderr, so that stdout holds only JSON.
    recording = record(arguments.command, sys.stderr.fileno() if arguments.json else None)
    report = _json(recording) if arguments.json else _cmake(recording)
    try:
        print(report, end="", flush=True)
    finally:  # The recording took a whole run, so a failure of one output does not lose the other.
        if arguments.output:
            write_atomically(arguments.output, report)
    return recording.status
