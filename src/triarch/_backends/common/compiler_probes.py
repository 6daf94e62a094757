"""Probes that serve several vendors' compilers. None compiles any code."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from triarch._backends.common.search import program
from triarch._model.request import Request
from triarch._model.toolchain import SECONDS, UnsuitableError
from triarch._system import process

SOURCE = "{source}"


def run_all(
    request: Request, commands: Sequence[Sequence[str]], source: str = ""
) -> list[process.Outcome]:
    """Runs the commands side by side, with SOURCE standing for a file that holds `source`."""
    with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
        path = os.path.join(folder, "probe.cpp")
        with open(path, "w", encoding="utf-8") as file:
            file.write(source)
        environment = {**request.environment, "TMPDIR": folder}

        def ask(command: Sequence[str]) -> process.Outcome:
            return process.run([path if c == SOURCE else c for c in command], SECONDS, environment)

        with ThreadPoolExecutor(min(8, len(commands) or 1)) as pool:
            return list(pool.map(ask, commands))


def require_thrust(title: str, headers: Sequence[str], *, amd: bool) -> None:
    """Both vendors' libraries are included as <thrust/...>, so either can shadow the other."""
    version = next((path for path in headers if path.endswith("/thrust/version.h")), "")
    if not version:
        raise UnsuitableError(
            f"{title} does not list the headers that it reads, so its Thrust is unknown."
        )
    folder = os.path.dirname(os.path.normpath(version))
    if os.path.isdir(os.path.join(folder, "system", "hip")) != amd:
        found, wanted = ("NVIDIA's Thrust", "rocThrust") if amd else ("rocThrust", "its own Thrust")
        raise UnsuitableError(
            f"{title} finds {found} at {folder} before {wanted}.",
            f"Take {os.path.dirname(folder)} out of CPATH, CPLUS_INCLUDE_PATH and the flags",
        )


def host_compiler(request: Request) -> str:
    """The project's C++ compiler, if it is known."""
    setting = request.option("CMAKE_CXX_COMPILER") or request.variable("CXX")
    return program(request, setting.value if setting else "c++") or ""


def host_library_flags(request: Request, flags: Sequence[str]) -> list[str]:
    """Flags that give a clang the C and C++ libraries of the project's compiler, which links.

    Left alone, clang takes the newest GCC that it can see, and conda's takes its own sysroot.
    """
    host = host_compiler(request)
    if not host or any(flag.startswith(("--gcc-", "--sysroot")) for flag in flags):
        return []
    libgcc, sysroot = run_all(
        request, [[host, "-print-libgcc-file-name"], [host, "-print-sysroot"]]
    )
    folder = os.path.dirname(libgcc.output.strip())
    if libgcc.failure or not os.path.exists(os.path.join(folder, "crtbegin.o")):
        return []
    root = (not sysroot.failure and sysroot.output.strip()) or "/"
    return [f"--gcc-install-dir={os.path.normpath(folder)}", f"--sysroot={os.path.normpath(root)}"]


def newer_libstdcxx(request: Request, folder: str) -> str:
    """The libstdc++ beside a runtime, as in a conda prefix, if it is newer than the project's.

    A process has only one, so programs must be linked with that one for the runtime to load.
    """

    def version(path: str) -> list[int]:
        return [int(n) for n in re.findall(r"[0-9]+", os.path.basename(os.path.realpath(path)))]

    beside, host = os.path.join(folder, "libstdc++.so.6"), host_compiler(request)
    if not host or not os.path.exists(beside):
        return ""
    (own,) = run_all(request, [[host, "-print-file-name=libstdc++.so.6"]])
    return beside if version(beside) > version(own.output.strip()) else ""
