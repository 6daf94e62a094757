#!/usr/bin/env python3
"""Builds Triarch for this machine, checks each kernel, and times it beside its peers and its floor.

It needs NumPy and nanobind, and Matplotlib for the plot. PyTorch is a peer if it is installed.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from suite import assembly, energy, report, sorts
from suite.device import Buffer, Device
from suite.race import Case, race

ROOT = Path(__file__).resolve().parents[1]
GROUPS = {"sorts": sorts.cases, "energy": energy.cases, "assembly": assembly.cases}


def build(folder: Path) -> None:
    jobs = min(len(os.sched_getaffinity(0)), 16)
    options = ["-DTRIARCH_BUILD_PYTHON=ON", "-DTRIARCH_BUILD_BENCHMARKS=ON"]
    configure = ["cmake", "-S", ROOT, "-B", folder, f"-DPython_EXECUTABLE={sys.executable}"]
    make = ["cmake", "--build", folder, "--config", "Release", "--parallel", jobs, "--target"]
    for command in ([*configure, *options], [*make, "triarch_python", "triarch_peers"]):
        subprocess.run(list(map(str, command)), stdout=sys.stderr, check=True)


def copy_speed(device: Device, scale: float, seconds: float) -> float:
    """Bytes read and written in a millisecond, by the faster of the runtime's copy and a kernel."""
    ones = np.ones(max(1, int((15 if device.backend == "cpu" else 120) * 1e6 * scale)), "c16")
    to, source = Buffer(device, ones * 0), Buffer(device, ones)
    ways = {"runtime": to.copier(source), "kernel": device.peer("copy", to, source, to.bytes)}
    zero = to.copier(Buffer(device, ones * 0))
    case = Case("copy", "", 0, {}, ways, lambda _, __: np.array_equal(to.read(), ones), zero)
    return 2 * to.bytes / min(race(case, seconds).values())


def measure(options: argparse.Namespace) -> dict[str, Any]:
    device = Device(options.build)
    speed = copy_speed(device, options.scale, options.seconds)
    run: dict[str, Any] = {"format": 1, "backend": device.backend, "device": device.name}
    run.update(copy_gb_per_s=round(speed / 1e6, 1), results=[])
    print(f"{report.heading(run)}.\nA speed-up is over the fastest peer.\n")
    for group in options.only or GROUPS:
        for case in GROUPS[group](device, options.scale):
            times = {name: round(ms, 5) for name, ms in race(case, options.seconds).items()}
            result = {
                "kernel": case.kernel,
                "data": case.data,
                "floor_ms": case.least_bytes / speed,
                "triarch": {name: times[name] for name in case.ours},
                "peers": {name: times[name] for name in case.peers},
            }
            run["results"].append(result)
            print(report.table(result), end="\n\n", flush=True)
    print("Every result was checked before it was timed.")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build" / "benchmarks", help="the build tree")
    add("--only", choices=GROUPS, action="append", help="run this group of kernels")
    add("--scale", type=float, default=1, help="a factor on every size")
    add("--seconds", type=float, default=0.5, help="how long to time each case")
    add("--json", type=Path, help="write the results here")
    add("--plot", type=Path, help="draw them here, as .svg or .png")
    add("--replot", type=Path, metavar="JSON", help="draw these results, and measure nothing")
    options = parser.parse_args()
    if options.plot and options.plot.suffix not in (".svg", ".png"):
        parser.error("the plot's name must end in .svg or .png")
    if options.plot and not importlib.util.find_spec("matplotlib"):
        parser.error("--plot needs Matplotlib. Install it, or use --json here and --replot there")

    options.build = options.build.resolve()
    sys.path.insert(0, str(ROOT / "src" if options.replot else options.build / "python"))
    try:
        if options.replot:
            run = json.loads(options.replot.read_text())
        else:
            build(options.build)
            run = measure(options)
    except (RuntimeError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))

    from triarch._system.files import write_atomically

    if options.json:
        write_atomically(str(options.json), json.dumps(run, indent=1) + "\n")
    if options.plot:
        write_atomically(str(options.plot), report.plot(run, options.plot.suffix[1:]))


if __name__ == "__main__":
    main()
