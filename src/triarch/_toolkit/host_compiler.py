"""The host compiler of one call of nvcc, and what clang must be told to stand in for it.

NVIDIA's nvcc hands a .cu file's host code to that compiler. Here clang compiles the host code as
well as the device code.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

from triarch._linking import response_files
from triarch._model.errors import TriarchError
from triarch._options import parsing, table, translation
from triarch._options.parsing import Option
from triarch._system import locations
from triarch._system.files import write_atomically
from triarch._toolkit.command_line import Job, refusal
from triarch._toolkit.record import Toolkit


def command(job: Job, toolkit: Toolkit) -> list[str]:
    """Returns the host compiler's command. -ccbin names a program, or the folder that holds g++."""
    named = job.value("-ccbin").strip('"') or os.environ.get("NVCC_CCBIN", "")
    if not named:
        return list(toolkit.host_compiler)
    import shutil

    found = shutil.which(os.path.join(named, "g++") if os.path.isdir(named) else named)
    if not found:
        raise TriarchError(
            f"-ccbin is '{named}', which is no compiler.", "Name one, or the folder that holds g++."
        )
    return [found]


def _of_another_compiler(program: str) -> list[str]:
    """Returns flags for a compiler's C++ library, and for what a wrapper such as mpicxx adds."""

    def ask(*options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *options], capture_output=True, errors="surrogateescape")

    steps = ask("-###", "-E", "-x", "c++", os.devnull).stderr.splitlines()
    words = [w for step in steps if step.startswith(" ") for w in response_files.split(step)]
    flags = []
    for word, following in zip(words, [*words[1:], ""]):
        if word in ("-I", "-isystem", "-D"):
            flags += [word, following]
        elif re.match("-[ID]", word):
            flags.append(word)
    folder = os.path.dirname(ask("-print-libgcc-file-name").stdout.strip())
    if os.path.exists(os.path.join(folder, "crtbegin.o")):
        flags.append(f"--gcc-install-dir={os.path.normpath(folder)}")
    return flags


def _remembered(question: Sequence[object], answer: Callable[[], Any]) -> Any:
    """Keeps an answer in the user's cache, as finding it takes longer than a small compile."""
    import hashlib

    name = hashlib.sha256(json.dumps(question).encode()).hexdigest()
    path = os.path.join(locations.cache_dir(), "nvcc-options-1", name)
    try:
        with open(path, "rb") as file:
            return json.load(file)
    except (OSError, ValueError):
        found = answer()
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, json.dumps(found))
    except (OSError, TriarchError):
        pass  # the next call asks again
    return found


def _fitted(doubtful: list[Option], toolkit: Toolkit, host: list[str]) -> list[Sequence[str]]:
    """Returns the form in which clang accepts each option, probing as the CMake package does."""
    from triarch._backends import GPU_BACKENDS
    from triarch._options.fitting import Fitter
    from triarch._options.probes import RealCompiler

    probe = [*toolkit.compiler, *toolkit.language_flags, *toolkit.source_flags, "-std=c++17"]
    probe.append("-Werror=ignored-optimization-argument")
    forms = GPU_BACKENDS[toolkit.backend].cmake.host_forms
    found = Fitter(RealCompiler(probe, {}), lambda option: forms(option.words)).fit(doubtful, ())
    for option in (option for option, form in found.items() if form is None):
        if option.has("essential"):
            raise refusal(option, f"it may change results, and {toolkit.title} does not heed it")
        if not RealCompiler(host, {}).takes([option.words])[0]:
            raise refusal(option, "neither clang nor the host compiler knows it")
        note = f"Triarch: note: .cu files do not get {' '.join(option.words)}, as clang lacks it."
        print(note, file=sys.stderr)
    return [found[option] or () for option in doubtful]


def _openmp(toolkit: Toolkit) -> list[str]:
    """Returns clang's OpenMP flags, which make any pragma that clang would skip an error."""
    if toolkit.openmp_runtime:
        return ["-fopenmp", "-Werror=hip-omp-target-directives"]
    return ["-Werror=source-uses-openmp"]


def flags_for_clang(job: Job, toolkit: Toolkit) -> list[str]:
    """Returns what -ccbin and -Xcompiler mean for a .cu file."""
    host, parts = command(job, toolkit), list["str | Option"]()
    if os.path.realpath(host[0]) != os.path.realpath(toolkit.host_compiler[0]):
        parts += _of_another_compiler(host[0])
    for option in parsing.parse(job.host_words, table.CLANG):
        if option.name == "-fopenmp":
            parts += _openmp(toolkit)
        elif option.name.startswith(("-W", "-M")) and not option.row:
            parts += option.words  # a warning that clang lacks is ignored
        else:
            try:
                parts += translation.of_nvccs_host(option, "HIP").parts
            except translation.NoEqualError as cause:
                raise refusal(option, str(cause)) from None
    doubtful = [part for part in parts if isinstance(part, Option)]
    forms = {}
    if doubtful:
        question = [toolkit, os.path.getmtime(toolkit.compiler[0]), [o.words for o in doubtful]]
        forms = dict(zip(doubtful, _remembered(question, lambda: _fitted(doubtful, toolkit, host))))
    return [word for part in parts for word in ([part] if isinstance(part, str) else forms[part])]
