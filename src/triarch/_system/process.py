"""Runs other programs, which may be missing, hang or crash."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Outcome(NamedTuple):
    """What a program printed. `failure` is empty if it succeeded, else as in "crashed"."""

    failure: str
    output: str = ""
    errors: str = ""

    def complaint(self) -> str:
        """The line that best says what went wrong."""
        lines = [line.strip() for line in (self.errors + self.output).splitlines() if line.strip()]
        telling = [line for line in lines if "error" in line.lower() or "fatal" in line.lower()]
        return (telling or lines or [f"it {self.failure}"])[0][:400]


def run(command: Sequence[str], seconds: float, env: Mapping[str, str] | None = None) -> Outcome:
    """Runs a command in a session of its own, and kills all of it at the time limit."""
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**(os.environ if env is None else env), "LC_ALL": "C"},
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except FileNotFoundError:
        return Outcome("is not installed")
    except OSError as error:
        return Outcome(f"cannot be run ({error.strerror})")
    try:
        output, errors = child.communicate(timeout=seconds)
    except BaseException as interruption:
        _abandon(child)
        if not isinstance(interruption, subprocess.TimeoutExpired):
            raise
        return Outcome(f"gave no answer in {seconds:g} s")
    if child.returncode < 0:
        return Outcome(f"crashed with signal {-child.returncode}", output, errors)
    failure = f"failed with status {child.returncode}" if child.returncode else ""
    return Outcome(failure, output, errors)


def _abandon(child: subprocess.Popen[str]) -> None:
    with contextlib.suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
    for pipe in (child.stdout, child.stderr):
        if pipe:
            pipe.close()
    # A process stuck in a driver cannot be killed, and must not hold this one.
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(timeout=1)
