"""Probes that serve several vendors' compilers."""

from __future__ import annotations

import os
import re
import tempfile
import threading
from collections.abc import Sequence

from triarch._backends.common import commands as given
from triarch._model.request import Request
from triarch._model.toolchain import SECONDS, UnsuitableError
from triarch._system import process

SOURCE, OUTPUT = "{source}", "{output}"
STANDARDS = (17, 20, 23, 26)
_MOST_AT_ONCE = 8
# This matches a header in the output of -H. From clang 21, -M lists no headers for the device.
LISTED = re.compile(r"(?m)^\.+ (.*)")
PREPROCESS = ("-E", "-H", "-o", OUTPUT, SOURCE)


def run_all(
    request: Request, commands: Sequence[Sequence[str]], source: str = ""
) -> list[process.Outcome]:
    """Runs the commands side by side, with SOURCE standing for a file that holds `source`.

    Whatever they write is in the folder of OUTPUT, and is thrown away.
    """
    with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
        path = os.path.join(folder, "probe.cpp")
        with open(path, "w", encoding="utf-8") as file:
            file.write(source)
        environment = {**request.environment, "TMPDIR": folder}

        def ask(number: int) -> process.Outcome:
            files = {SOURCE: path, OUTPUT: os.path.join(folder, str(number), "probe.o")}
            os.mkdir(os.path.dirname(files[OUTPUT]))
            words = [files.get(word, word) for word in commands[number]]
            # Flags such as -save-temps write to the current folder.
            return process.run(words, SECONDS, environment, cwd=os.path.dirname(files[OUTPUT]))

        answers: dict[int, process.Outcome] = {}

        def ask_each(numbers: range) -> None:
            for number in numbers:
                answers[number] = ask(number)

        # Importing concurrent.futures would take longer than most probes do.
        shares = [range(first, len(commands), _MOST_AT_ONCE) for first in range(_MOST_AT_ONCE)]
        threads = [threading.Thread(target=ask_each, args=[share]) for share in shares if share]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return [answers[number] for number in range(len(commands))]


def standard_probes(command: Sequence[str]) -> list[list[str]]:
    """Returns the command once for each version of C++ after the oldest."""
    return [[*command, f"-std=c++{number}", SOURCE] for number in STANDARDS[1:]]


def standards_in(answers: Sequence[process.Outcome]) -> tuple[int, ...]:
    """Returns the C++ standards that passed `standard_probes`.

    A warning counts as a failure, as nvcc only warns of a standard that its host compiler lacks.
    """
    taken = (not a.failure and "will be ignored" not in a.errors + a.output for a in answers)
    return (STANDARDS[0], *(number for number, is_taken in zip(STANDARDS[1:], taken) if is_taken))


def standards(request: Request, command: Sequence[str]) -> tuple[int, ...]:
    """Returns the versions of C++ that a command takes."""
    return standards_in(run_all(request, standard_probes(command)))


def complaint_of(answer: process.Outcome) -> str:
    """Returns the error line of a probe, skipping listed headers, whose names may look like one."""
    return answer._replace(errors=LISTED.sub("", answer.errors)).complaint()


def require_thrust(title: str, headers: Sequence[str], *, amd: bool) -> None:
    """Raises UnsuitableError unless the compiler read the right vendor's Thrust.

    Both vendors' libraries are included as <thrust/...>, so either can shadow the other.
    """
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


def host_library_flags(request: Request, flags: Sequence[str]) -> list[str]:
    """Returns flags that give a clang the C and C++ libraries of the project's compiler.

    The project's compiler does the linking. Left alone, clang takes the newest GCC that it can see,
    and conda's clang takes its own sysroot.
    """
    host = given.host_compiler(request)
    if not host or any(flag.startswith(("--gcc-", "--sysroot")) for flag in flags):
        return []
    ask = [host.program, *host.arguments]
    if cxx_flags := request.option("CMAKE_CXX_FLAGS") or request.variable("CXXFLAGS"):
        ask += [flag for flag in cxx_flags.as_words() if re.match(r"--(gcc-|sysroot).*=", flag)]
    for name, flag in (
        ("CMAKE_SYSROOT", "--sysroot"),
        ("CMAKE_SYSROOT_COMPILE", "--sysroot"),
        ("CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN", "--gcc-toolchain"),
    ):
        ask += [f"{flag}={setting.value}" for setting in filter(None, [request.option(name)])]
    libgcc, sysroot = run_all(
        request, [[*ask, "-print-libgcc-file-name"], [*ask, "-print-sysroot"]]
    )
    folder = os.path.dirname(libgcc.output.strip())
    if libgcc.failure or not os.path.exists(os.path.join(folder, "crtbegin.o")):
        return []
    named = ["/", *(flag.partition("=")[2] for flag in ask if flag.startswith("--sysroot="))]
    root = (not sysroot.failure and sysroot.output.strip()) or named[-1]
    return [f"--gcc-install-dir={os.path.normpath(folder)}", f"--sysroot={os.path.normpath(root)}"]


def newer_libstdcxx(request: Request, folder: str) -> str:
    """Returns the libstdc++ beside a runtime (as in conda) if it is newer than the project's.

    A process has only one libstdc++, so programs must link the newer one for the runtime to load.
    """

    def version(path: str) -> list[int]:
        return [int(n) for n in re.findall(r"[0-9]+", os.path.basename(os.path.realpath(path)))]

    beside, host = os.path.join(folder, "libstdc++.so.6"), given.host_compiler(request)
    if not host or not os.path.exists(beside):
        return ""
    (own,) = run_all(request, [[host.program, *host.arguments, "-print-file-name=libstdc++.so.6"]])
    return beside if version(beside) > version(own.output.strip()) else ""
