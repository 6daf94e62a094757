"""Runs other programs, which may be missing, hang or crash."""

from __future__ import annotations

import contextlib
import io
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from typing import IO, NamedTuple

MOST_OUTPUT_MIB = 256
_ERRORS_KEPT = 8 << 20  # how many bytes are kept from the end of the standard error


class Outcome(NamedTuple):
    """What a program printed. `failure` is "" on success, or a phrase like "is not installed"."""

    failure: str
    output: str = ""
    errors: str = ""
    seconds: float = 0

    def complaint(self) -> str:
        """Returns the line of output that best says what went wrong."""
        lines = [line.strip() for line in (self.errors + self.output).splitlines() if line.strip()]
        telling = [line for line in lines if "error" in line.lower() or "fatal" in line.lower()]
        return (telling or lines or [f"it {self.failure}"])[0][:400]


def run(
    command: Sequence[str],
    seconds: float,
    env: Mapping[str, str] | None = None,
    *,
    cwd: str | None = None,
    output: IO[bytes] | None = None,
) -> Outcome:
    """Runs a command in a new process session, and kills its process group when it ends.

    With `output`, the standard output goes there and not into the outcome.
    """
    start = time.perf_counter()
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**(os.environ if env is None else env), "LC_ALL": "C"},
            cwd=cwd,
            start_new_session=True,
        )
    except FileNotFoundError:
        return Outcome("is not installed")
    except OSError as error:
        return Outcome(f"cannot be run ({error.strerror})")
    kept, errors = io.BytesIO(), bytearray()
    try:
        failure = _follow(child, seconds, output or kept, errors)
        taken = time.perf_counter() - start
    finally:
        _abandon(child)
    if failure:
        return Outcome(failure, seconds=taken)
    if child.returncode < 0:
        failure = f"crashed with signal {-child.returncode}"
    elif child.returncode:
        failure = f"failed with status {child.returncode}"
    return Outcome(
        failure, kept.getvalue().decode(errors="replace"), errors.decode(errors="replace"), taken
    )


def _follow(
    child: subprocess.Popen[bytes], seconds: float, output: IO[bytes], errors: bytearray
) -> str:
    """Collects output until the child exits. Returns why it gave up, or "" if it did not.

    This does not wait for the pipes to close, as the child's own children may hold them open.
    """
    deadline, left = time.monotonic() + seconds, MOST_OUTPUT_MIB << 20
    ended, tell = os.pipe()

    def wait() -> None:
        child.wait()
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
        os.close(tell)

    threading.Thread(target=wait, daemon=True).start()
    with selectors.DefaultSelector() as selector, open(ended, "rb") as end:
        for stream in filter(None, (child.stdout, child.stderr, end)):
            selector.register(stream, selectors.EVENT_READ)
        running = True
        while ready := selector.select(max(deadline - time.monotonic(), 0) if running else 0):
            for key, _ in ready:
                data = os.read(key.fd, 1 << 16)
                left -= len(data)
                if not data:
                    selector.unregister(key.fd)
                    running &= key.fileobj is not end
                elif key.fileobj is child.stdout:
                    output.write(data)
                else:
                    errors += data
                    del errors[:-_ERRORS_KEPT]
            if left < 0:
                return f"printed more than the limit of {MOST_OUTPUT_MIB} MiB"
            if time.monotonic() > deadline:
                break
    return f"gave no answer in {seconds:g} s" if running else ""


def _abandon(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    for pipe in filter(None, (child.stdout, child.stderr)):
        pipe.close()
    # A process that is stuck in a driver cannot be killed, and must not block Triarch.
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(timeout=1)
