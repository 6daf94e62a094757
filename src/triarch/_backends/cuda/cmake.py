"""The cuda backend's `CMakeLanguage`: CMake's language CUDA, with nvcc."""

from __future__ import annotations

import os
import re

from triarch._backends.common import clang
from triarch._backends.cuda import flags
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan

_IS_SHARED = "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>"


def describe(plan: Plan) -> DeviceLanguage:
    runtime, system = plan.tools.runtime_library, ("dl", "rt", "pthread")
    static = runtime or "cudart_static"
    shared = static.replace("_static.a", ".so").removesuffix("_static")
    # CMake would copy CUDAARCHS into the cache, where it would look like an option, and use another
    # host compiler than the plan's. NVIDIA's wheels keep their libraries where nvcc does not look.
    environment = ["CUDAARCHS=", "CUDAHOSTCXX=", "NVCC_CCBIN="]
    if re.search(r"/nvidia/cu[0-9]+/lib$", os.path.dirname(runtime)):
        environment.append(f"LIBRARY_PATH={os.path.dirname(runtime)}")
    headers = plan.libraries["runtime"].include_dirs if "runtime" in plan.libraries else ()
    return DeviceLanguage(
        "CUDA",
        "CUDA",
        module_folder="cuda_hip",
        source_flags=flags.compile_flags(plan),
        strict_flags=("-forward-unknown-to-host-compiler",),  # as CMake passes
        exported_libraries=[*filter(None, [runtime]), *system],
        runtime_files=(f"$<IF:{_IS_SHARED},{shared},{static}>", *system),  # as CMake links
        # From CUDA 13, Thrust has a folder of its own.
        host_sort_folders=[*filter(os.path.isdir, (f"{f}/cccl" for f in headers)), *headers],
        architecture_property="CUDA_ARCHITECTURES",
        check_environment=environment,
        # With two threads, CMake's checks compile host and device code in parallel.
        check_flags=["--threads=2"] if plan.tools.toolkit >= 12 else [],
    )


def _passed_on(option: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("-Xcompiler=" + word.replace(",", "\\,") for word in option)


def host_forms(option: tuple[str, ...]) -> list[tuple[str, ...]]:
    # -pedantic and -Wold-style-cast warn about the code that nvcc hands to the host compiler. With
    # -flto, each object's table of device code would clash with the others'.
    if re.match(r"-W?pedantic|-W(error=)?(pedantic|old-style-cast)$|-flto", option[0]):
        return []
    # nvcc would take the word after -Werror for its value, and a lone value for a source.
    if option == ("-Werror",) or len(option) > 1 or option[0].startswith("@"):
        return [_passed_on(option)]
    return [option, _passed_on(option)]


def openmp_forms(flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
    """Returns flags for the host compiler, to which nvcc leaves OpenMP's pragmas.

    clang cannot offload when it runs as nvcc's host compiler.
    """
    offloads = any(flag.startswith("--offload-arch") for flag in flags)
    return [*([] if offloads else [_passed_on(flags)]), _passed_on(clang.REFUSE_OPENMP)]
