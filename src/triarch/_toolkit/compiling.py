"""Compiles nvcc's sources: a .cu file with the plan's clang, and others with the host compiler."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable

from triarch._options import translation
from triarch._options.parsing import Option
from triarch._system.files import write_atomically
from triarch._toolkit import dependencies, host_compiler, record
from triarch._toolkit.command_line import CXX, DEVICE, Input, Job
from triarch._toolkit.running import Runner

# The dialect's headers, rocPRIM and rocThrust need C++17.
_OLDER_STANDARD = re.compile(r"^(-std=(?:c|gnu)\+\+)(98|03|0x|11|1y|14)$")
_SUFFIXES = {"-c": ".o", "-fatbin": ".fatbin", "-cubin": ".cubin"}


def _translated(options: Iterable[Option], language: str, toolkit: record.Toolkit) -> list[str]:
    """Translates options for the compiler. A folder with NVIDIA's own headers is searched last."""
    words: list[str] = []
    for option in options:
        if option.name not in ("-I", "-isystem"):
            words += translation.translate(option, language).words
            continue
        for folder in translation.values_of(option):
            has_cuda = os.path.exists(os.path.join(folder, "cuda_runtime_api.h"))
            is_nvidias = has_cuda and not os.path.samefile(folder, toolkit.include)
            words += ["-idirafter" if is_nvidias else option.name, folder]
    return words


def _device_command(job: Job, toolkit: record.Toolkit) -> list[str]:
    own = (option for option in job.options if not option.has("step"))
    words = [
        *("-std=gnu++17", "-fPIE", "-Wno-unknown-warning-option", "-Qunused-arguments"),
        # nvcc always optimises device code, and optimises host code only on request.
        *("-O3", "-Xarch_host", "-O0"),
        *host_compiler.flags_for_clang(job, toolkit),
        *_translated(own, "HIP", toolkit),
        *(toolkit.separable_flags if job.is_separable and job.phase != "-fatbin" else ()),
        *toolkit.profile_flags,
    ]
    if "-Werror=source-uses-openmp" in words:  # -w would hide this error
        words = [word for word in words if word != "-w"]
    words = [_OLDER_STANDARD.sub(r"\g<1>17", word) for word in words]
    return [*toolkit.compiler, *toolkit.source_flags, *words, *toolkit.language_flags]


def _host_command(job: Job, toolkit: record.Toolkit, language: str) -> list[str]:
    major, minor = record.RELEASE.split(".")
    macros = ["__NVCC__", f"__CUDACC_VER_MAJOR__={major}", f"__CUDACC_VER_MINOR__={minor}"]
    macros.append("__CUDACC_VER_BUILD__=0")
    if job.value("--default-stream") == "per-thread":
        macros.append("CUDA_API_PER_THREAD_DEFAULT_STREAM")
    shared = [option for option in job.options if option.has("everywhere")]
    if language != CXX:
        shared = [o for o in shared if not o.name.startswith(("-std", "-ftemplate"))]
    return [
        *host_compiler.command(job, toolkit),
        *(f"-D{macro}" for macro in macros),
        *job.host_words,
        *_translated(shared, "CXX", toolkit),
        *("-isystem", toolkit.include, "-x", language),
    ]


def _stem(source: Input) -> str:
    return os.path.splitext(os.path.basename(source.path))[0]


def output_of(job: Job, source: Input) -> str:
    """Returns the file in which a source's compilation ends, if the job goes no further."""
    return job.output(_stem(source) + _SUFFIXES["-cubin" if job.named("-cubin") else job.phase])


def _write_dependencies(job: Job, source: Input, lists: list[str]) -> None:
    plain = os.path.join(job.value("-odir"), f"{_stem(source)}.o")
    if job.phase in ("-M", "-MM"):
        target, path = plain, job.value("-o")
    else:
        target = job.value("-o") or plain
        path = f"{os.path.splitext(target)[0]}.d"
    target = job.value("-MT") or dependencies.escaped(target)
    text = dependencies.rule(target, lists, bool(job.named("-MP")))
    if path := job.value("-MF") or path:
        write_atomically(path, text)
    else:
        sys.stdout.buffer.write(os.fsencode(text))


def compile_source(job: Job, runner: Runner, source: Input, output: str) -> None:
    """Compiles a source up to the job's phase, or else to an object. -E may have no `output`."""
    is_device, phase = source.language == DEVICE, job.phase
    if is_device:
        command = _device_command(job, runner.toolkit)
    else:
        command = _host_command(job, runner.toolkit, source.language)
    if phase in ("-E", "-M", "-MM"):
        # This preprocesses both host and device code, so that ccache sees a change in either.
        command.append("-E")
    elif is_device and phase == "-fatbin":
        command += ["-c", "--offload-device-only", "--gpu-bundle-output"]
    else:
        command.append("-c")
    if job.named("-fdevice-syntax-only"):
        command.append("-fsyntax-only")

    lists = []
    if job.named("-M", "-MM", "-MD", "-MMD"):
        lists = [runner.temporary("host.d"), runner.temporary("device.d") if is_device else ""]
        command += dependencies.flags(lists[0], lists[1], bool(job.named("-M", "-MD")))
    runner.run([*command, source.path, *(["-o", output] if output else [])], of_device=is_device)
    if lists and not runner.pretends:
        _write_dependencies(job, source, list(filter(None, lists)))
