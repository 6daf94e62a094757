"""Runs _child.py, and turns its answer or its death into a result or an exception."""

from __future__ import annotations

import functools
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import process

_SECONDS = 3600
# These variables decide which compiler libraries are loaded, or change their output.
_VARIABLES = re.compile(r"ROCM_|HIP_PATH|HIPRTC_|AMD_COMGR_|LD_LIBRARY_PATH|CPATH|CPLUS_|CCC_")


class CompileError(TriarchError):
    """The compiler refused the source. The attribute `log` holds the compiler's whole output."""

    log = ""


class CompilerCrashError(CompileError):
    """The compiler's process crashed or timed out. The attribute `log` holds its error output."""


class Job(NamedTuple):
    source: str
    name: str
    headers: dict[str, str]
    kernels: list[str]
    options: list[str]


class Result(NamedTuple):
    code: bytes
    symbols: dict[str, str]
    log: str
    includes: list[str] | None = None  # the files that were read, if the compiler told
    libraries: tuple[str, ...] = ()  # the compiler's shared libraries
    started_ns: int = 0


def _ask(job: Job | None, folder: Path) -> dict[str, Any]:
    (folder / "job").write_text(json.dumps([sys.path, job and job._asdict()]))
    child = [sys.executable, "-I", str(Path(__file__).with_name("_child.py")), str(folder)]
    # TMPDIR is the job's folder, as the compiler leaves its temporary files behind when it dies.
    outcome = process.run(child, _SECONDS, {**os.environ, "TMPDIR": str(folder)})
    if outcome.failure:
        error = CompilerCrashError(
            f"hiprtc {outcome.failure}"
            + (f" on {job.name}, with {' '.join(job.options)}." if job else "."),
            *outcome.errors.splitlines()[-3:],
            "This ROCm may not support that architecture. Point ROCM_PATH at a newer one.",
        )
        error.log = outcome.errors
        raise error
    answer: dict[str, Any] = json.loads((folder / "answer").read_text())
    if "missing" in answer:
        raise TriarchError(
            f"cannot load hiprtc: {answer['missing']}.",
            "Install hip-python, which is the extra triarch[hip], and point ROCM_PATH at ROCm.",
        )
    return {**answer, "log": answer.get("log") or outcome.errors}


@functools.cache
def _identity(variables: tuple[tuple[str, str], ...]) -> object:
    with tempfile.TemporaryDirectory() as folder:
        answer = _ask(None, Path(folder))
    return variables, answer["version"], answer["libraries"]


def identity() -> object:
    """Returns a value that identifies this compiler, as hiprtc's version number seldom changes."""
    return _identity(
        tuple(sorted(item for item in os.environ.items() if _VARIABLES.match(item[0])))
    )


def _includes(folder: Path) -> list[str] | None:
    """Returns the headers that the compiler read, less its own copies, or None if it listed none.

    Each line of its listing is a path, escaped as a C string.
    """
    if not (folder / "headers").exists():
        return None
    lines = os.fsdecode((folder / "headers").read_bytes()).split("\n")
    paths = dict.fromkeys(re.sub(r"\\(.)", r"\1", line) for line in lines if line)
    return [path for path in paths if not path.startswith((f"{folder}/", "<built-in>"))]


def run(job: Job) -> Result:
    started_ns = time.time_ns()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        answer = _ask(job, folder)
        if "refused" in answer:
            lines = answer["log"].splitlines() or [answer["refused"]]
            error = CompileError(f"hiprtc cannot compile {job.name}.", *lines[:40])
            error.log = answer["log"]
            raise error
        code, libraries = (folder / "code").read_bytes(), tuple(answer["libraries"])
        return Result(
            code, answer["symbols"], answer["log"], _includes(folder), libraries, started_ns
        )
