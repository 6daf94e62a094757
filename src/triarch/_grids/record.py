"""Runs a program with watch.c preloaded, and reads what it launched."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
from typing import NamedTuple

from triarch._grids.declaration import NONUNIFORM, Declaration
from triarch._grids.names import source_name
from triarch._model.errors import TriarchError
from triarch._model.toolchain import SECONDS
from triarch._system import locations, process

UNNAMED = "?"
_LINE = re.compile(r"(hip|opencl)((?: [0-9]+){6}) (.+)")


class Launch(NamedTuple):
    runtime: str
    kernel: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]

    @property
    def uniform(self) -> bool:
        return not any(
            part and whole % part for whole, part in zip(self.global_size, self.local_size)
        )


class Recording(NamedTuple):
    status: int  # as a shell gives it
    launches: list[Launch]
    unwatched: list[str]  # functions of a second copy of a runtime

    def declaration(self) -> Declaration:
        """Returns this run's declaration. Unseen kernels get the safe default, non-uniform."""
        names = {launch.kernel for launch in self.launches} - {UNNAMED}
        partial = {launch.kernel for launch in self.launches if not launch.uniform} - {UNNAMED}
        return Declaration(NONUNIFORM, tuple(sorted(names - partial)), tuple(sorted(partial)))


def _folder() -> tempfile.TemporaryDirectory[str]:
    """Returns a temporary folder, preferably in the user's cache, which other nodes may see.

    Its path has no space or colon, as LD_PRELOAD has no quoting.
    """
    for parent in (locations.cache_dir(), tempfile.gettempdir(), "/tmp"):
        with contextlib.suppress(OSError):
            if not re.search(r"[\s:]", parent):
                os.makedirs(parent, exist_ok=True)
                return tempfile.TemporaryDirectory(prefix="grids-", dir=parent)
    raise TriarchError("no folder can hold the recording.", "Set TMPDIR to a writable one.")


def _build_watcher(folder: str) -> str:
    library = os.path.join(folder, "watch.so")
    cc = shlex.split(os.environ.get("CC") or "cc")
    source = os.path.join(os.path.dirname(__file__), "watch.c")
    flags = ["-std=gnu11", "-O2", "-shared", "-fPIC", "-pthread"]
    built = process.run([*cc, *flags, source, "-o", library, "-ldl"], SECONDS)
    if built.failure:
        raise TriarchError(
            f"cannot build the library that watches launches with {cc[0]}: {built.complaint()}.",
            "Set CC to gcc or clang.",
        )
    return library


def _run(command: list[str], environment: dict[str, str], stdout: int | None) -> int:
    try:
        child = subprocess.Popen(command, env=environment, stdout=stdout, close_fds=False)
    except OSError as error:
        raise TriarchError(
            f"cannot run {command[0]}: {error.strerror}.", "Check its path."
        ) from None
    # The terminal sends Ctrl-C to the program too. What was seen until then is still reported.
    before = {signal.SIGINT: signal.signal(signal.SIGINT, signal.SIG_IGN)}
    for number in (signal.SIGTERM, signal.SIGHUP):
        before[number] = signal.signal(number, lambda sent, _: child.send_signal(sent))
    status = child.wait()
    for number, handler in before.items():
        signal.signal(number, handler)
    return 128 - status if status < 0 else status


def record(command: list[str], stdout: int | None = None) -> Recording:
    with _folder() as folder:
        log = os.path.join(folder, "launches")
        environment = {**os.environ, "TRIARCH_GRIDS_LOG": log}
        for name, ours in (
            ("LD_PRELOAD", _build_watcher(folder)),
            ("ASAN_OPTIONS", "verify_asan_link_order=0"),  # lets ASan run with a preloaded library
        ):
            environment[name] = ":".join(filter(None, (os.environ.get(name), ours)))
        open(log, "wb").close()
        status = _run(command, environment, stdout)
        with open(log, encoding="utf-8", errors="replace") as file:
            lines = sorted(set(file.read().splitlines()))
    launches = set()
    for found in filter(None, map(_LINE.fullmatch, lines)):
        sizes = tuple(map(int, found[2].split()))
        launches.add(Launch(found[1], source_name(found[3]), sizes[:3], sizes[3:]))
    unwatched = [line.split()[1] for line in lines if line.startswith("unwatched ")]
    return Recording(status, sorted(launches), unwatched)
