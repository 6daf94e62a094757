#!/usr/bin/env python3
"""What Triarch adds to a Python start and to a first configure, as ratios in one run.

    benchmarks/overhead.py [cuda] [hip]

Run it with the Python to measure. Each backend needs its compiler, found as a build finds it.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "src")}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)
TRIARCH = [sys.executable, "-m", "triarch"]
# The language, the architecture as Triarch and as CMake name it, and a snapshot of such a machine.
BACKENDS = {"cuda": ("CUDA", "90", "h100"), "hip": ("HIP", "gfx942", "mi300a")}


def race(title: str, ours: list[str], theirs: list[str], rounds: int, tree: Path) -> None:
    """Runs the two in turns, and prints their median times. `tree` is removed before each run."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds + 1):
        for command, series in zip((ours, theirs), times):
            shutil.rmtree(tree, ignore_errors=True)
            start = time.perf_counter()
            subprocess.run(command, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
            series.append(1000 * (time.perf_counter() - start))
    with_triarch, without = (statistics.median(series[1:]) for series in times)
    # Of neighbouring runs, as a shared machine's speed drifts.
    ratio = statistics.median(a / b for a, b in zip(times[0][1:], times[1][1:]))
    print(f"{title:<28}{with_triarch:>10.1f}{without:>10.1f}{ratio:>8.2f}")


def race_configure(backend: str, folder: Path) -> None:
    """A library of one device source, with Triarch and with the language written by hand."""
    language, arch, machine = BACKENDS[backend]
    snapshot = ROOT / "tests" / "machines" / f"{machine}.json"
    plan = [*TRIARCH, "plan", "--json", f"--machine={snapshot}"]
    compiler = json.loads(subprocess.check_output(plan, env=ENVIRONMENT))["compiler"]
    bodies = {
        "ours": "find_package(Triarch REQUIRED)\ntriarch_enable_gpu()\n"
        "triarch_add_library(k SOURCES k.cu)\n",
        "theirs": f"set(CMAKE_{language}_ARCHITECTURES {arch})\nenable_language({language})\n"
        f"add_library(k k.cu)\nset_source_files_properties(k.cu PROPERTIES LANGUAGE {language})\n",
    }
    for name, body in bodies.items():
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "k.cu").touch()
        head = "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\n"
        (folder / name / "CMakeLists.txt").write_text(head + body)
    cmake = ["cmake", "-B", str(folder / "tree"), "-S"]
    ours = [*cmake, str(folder / "ours"), f"-DTriarch_DIR={ROOT / 'cmake'}"]
    ours.append(f"-DTRIARCH_MACHINE={snapshot}")
    theirs = [*cmake, str(folder / "theirs"), f"-DCMAKE_{language}_COMPILER={compiler}"]
    race(f"first configure, {backend}", ours, theirs, 7, folder / "tree")


def main() -> None:
    """Prints the table."""
    backends = sys.argv[1:]
    if not set(backends) <= BACKENDS.keys():
        sys.exit(__doc__)
    print(f"{'median ms':<28}{'Triarch':>10}{'without':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for options in ([], ["--json"]):
            detect = [*TRIARCH, "detect", *options]
            race(" ".join(detect[3:]), detect, [sys.executable, "-c", ""], 41, folder / "tree")
        for backend in backends:
            race_configure(backend, folder)


if __name__ == "__main__":
    main()
