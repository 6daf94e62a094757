#!/usr/bin/env python3
"""Builds and runs the conformance programs on this machine's NVIDIA GPU, and writes the record.

    tests/conformance/record.py [--output FILE] [--build FOLDER]

It needs nvcc 12.8 or later with cuRAND, CMake, and a card of Hopper or later.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "src"))

from triarch._system.files import write_atomically  # noqa: E402

PROGRAMS = HERE / "programs"
RECORD = HERE / "record.json.xz"
SOURCES = sorted([*PROGRAMS.glob("*.cu"), *PROGRAMS.glob("*.hip")])
# A program with cases runs the one that it is given. Each of the others prints all of its checks.
CASES = {path.stem: re.findall(r"(?m)^CASE\((\w+),", path.read_text()) for path in SOURCES}
WITH_CHECKS = [name for name, cases in CASES.items() if not cases]


def output_of(*command, timeout=None):
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=timeout)
    return done.stdout


def outcome_of(program, case):
    """Lanes that wait for each other in different calls may never return."""
    try:
        return output_of(program, case, timeout=15).strip()
    except subprocess.TimeoutExpired:
        return "hung"


def measure(build):
    options = [
        "-DTRIARCH_BACKEND=cuda",
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DTriarch_DIR={ROOT}/cmake",
    ]
    subprocess.run(["cmake", "-S", PROGRAMS, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
    compiler = next(build.glob("CMakeFiles/*/CMakeCUDACompiler.cmake")).read_text()
    return {
        "card": output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").split("\n")[0],
        "nvcc": re.search(r'CMAKE_CUDA_COMPILER_VERSION "(.*)"', compiler)[1],
        "programs": {name: output_of(build / name).splitlines() for name in WITH_CHECKS},
        "cases": {case: outcome_of(build / name, case) for name in CASES for case in CASES[name]},
    }


def read():
    return json.loads(lzma.decompress(RECORD.read_bytes()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output", default=str(RECORD))
    parser.add_argument("--build", type=Path, help="keep the programs in this folder")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        record = measure((given.build or Path(scratch)).resolve())
    write_atomically(given.output, lzma.compress(json.dumps(record, indent=0).encode()))


if __name__ == "__main__":
    main()
