"""The sycl backend's `CMakeLanguage`: ICPX, a CMake language that Triarch defines for SYCL."""

from __future__ import annotations

from triarch._backends.common import clang
from triarch._backends.sycl import flags
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan
from triarch._system import locations

host_forms = clang.host_forms


def describe(plan: Plan) -> DeviceLanguage:
    marker = f"{locations.include_dir()}/triarch/detail/needs_device_link.hpp"
    # icpx implies these flags, but clangd sees them only if they are in the compile command.
    implied = [f"-idirafter{folder}" for folder in plan.libraries["runtime"].include_dirs[:1]]
    implied.append("-DTRIARCH_DEVICE_SYCL")
    return DeviceLanguage(
        "SYCL",
        "ICPX",
        module_folder="sycl",
        source_flags=[*flags.compile_flags(plan), *clang.flags_for_no_paths(plan), *implied],
        # With -c, the -r in the language's rule does nothing.
        separable_flags=("-c", "-Qunused-arguments", f"--include={marker}"),
        strict_flags=clang.STRICT_OPTIONS,
        link_libraries=(plan.tools.runtime_library,),
        keeps_runtime_path=True,
        host_links=True,
    )


def openmp_forms(flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
    """Returns flags that make every OpenMP pragma an error.

    By default, icpx obeys OpenMP's SIMD pragmas and silently skips the others.
    """
    return [("-qno-openmp-simd", *clang.REFUSE_OPENMP)]
