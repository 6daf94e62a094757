#!/usr/bin/env python3
"""Builds Triarch for this machine, checks each kernel, and times it beside its peers and its floor.

It needs NumPy and nanobind, and Matplotlib for the plot. CuPy and PyTorch are peers, if they are
installed.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from suite import array_sorts, assembly, energy, record_sorts, report
from suite.device import Device
from suite.plot import plot
from suite.sweep import KEYS, LANDMARKS, Series, Sweep
from suite.worker import Worker

ROOT = Path(__file__).resolve().parents[1]
GROUPS = {
    "sorts": {**record_sorts.SERIES, **array_sorts.SERIES},
    "energy": energy.SERIES,
    "assembly": assembly.SERIES,
}
SERIES = {name: series for group in GROUPS.values() for name, series in group.items()}


def build(folder: Path) -> None:
    jobs = min(len(os.sched_getaffinity(0)), 16)
    options = ["-DTRIARCH_BUILD_PYTHON=ON", "-DTRIARCH_BUILD_BENCHMARKS=ON"]
    configure = ["cmake", "-S", ROOT, "-B", folder, f"-DPython_EXECUTABLE={sys.executable}"]
    make = ["cmake", "--build", folder, "--config", "Release", "--parallel", jobs, "--target"]
    for command in ([*configure, *options], [*make, "triarch_python", "triarch_peers"]):
        subprocess.run(list(map(str, command)), stdout=sys.stderr, check=True)


def save(path: Path | None, content: str | bytes) -> None:
    from triarch._system.files import write_atomically

    if path:
        write_atomically(str(path), content)


def choose(words: list[str]) -> dict[str, Series]:
    """The series whose names start with one of the words, or that are in a group of that name."""
    chosen = {} if words else SERIES
    for word in words:
        found = GROUPS.get(word) or {n: s for n, s in SERIES.items() if n.startswith(word)}
        if not found:
            names = "\n  ".join([*GROUPS, *SERIES])
            raise RuntimeError(
                f"--only {word!r} names nothing. Give the start of one of:\n  {names}"
            )
        chosen.update(found)
    return chosen


def measure(options: argparse.Namespace, series: dict[str, Series]) -> dict[str, Any]:
    sweep = Sweep(options.scale, options.sizes, options.keys, options.coarse)
    landmarks = [sweep.scaled(size) for size in LANDMARKS]
    run: dict[str, Any] = {"format": 1, "landmarks": landmarks, "failures": [], "results": []}
    worker = Worker(lambda: Device(options.build), sweep, options.seconds, options.patience)
    start = time.perf_counter()
    for name in worker.measure(series, run):
        save(options.json, json.dumps(run, indent=1) + "\n")
        print(f"{time.perf_counter() - start:5.0f} s  {name}", file=sys.stderr)
    return run


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build" / "benchmarks", help="the build tree")
    add("--only", action="append", default=[], help=f"{', '.join(GROUPS)}, or a series' start")
    add("--coarse", action="store_true", help="sort at fewer sizes")
    add("--sizes", type=int, nargs="+", default=[], metavar="N", help="sort at these sizes")
    add("--keys", choices=KEYS, nargs="+", default=KEYS, metavar="NAME", help=", ".join(KEYS))
    add("--scale", type=float, default=1, help="a factor on every size")
    add("--seconds", type=float, help="how long to time each case (0.006 to 0.25 by default)")
    add("--patience", type=float, default=60, help="the seconds after which a case has hung")
    add("--json", type=Path, help="write the results here")
    add("--report", type=Path, help="write the tables here, with those of every size and all keys")
    add("--plot", type=Path, help="draw the results here, as .svg or .png")
    add("--replot", type=Path, metavar="JSON", help="report these results, and measure nothing")
    options = parser.parse_args()
    if options.plot and options.plot.suffix not in (".svg", ".png"):
        parser.error("the plot's name must end in .svg or .png")
    if options.plot and not importlib.util.find_spec("matplotlib"):
        parser.error("--plot needs Matplotlib. Install it, or use --json here and --replot there")
    options.build = options.build.resolve()
    return options


def main() -> None:
    options = parse()
    sys.path.insert(0, str(ROOT / "src" if options.replot else options.build / "python"))
    try:
        if options.replot:
            run = json.loads(options.replot.read_text())
            save(options.json, json.dumps(run, indent=1) + "\n")
        else:
            series = choose(options.only)
            build(options.build)
            run = measure(options, series)
        summary = report.summary(run)
        print(summary, end="", flush=True)
        save(options.report, f"{summary}\n{report.details(run)}")
        if options.plot:
            save(options.plot, plot(run, options.plot.suffix[1:]))
    except (RuntimeError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    if run.get("failures") and not options.replot:
        sys.exit(f"Failures: {len(run['failures'])}. The other results were checked and kept.")


if __name__ == "__main__":
    main()
