"""SYCL as a CMake language of Triarch's own, ICPX. This is its `CMakeLanguage`."""

from __future__ import annotations

from triarch._backends.common import clang
from triarch._backends.sycl import flags
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan
from triarch._system import locations

host_forms = clang.host_forms


def describe(plan: Plan) -> DeviceLanguage:
    marker = f"{locations.include_dir()}/triarch/detail/needs_device_link.hpp"
    # icpx has these by itself, and clangd has them only from the command.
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
    """icpx heeds OpenMP's SIMD pragmas by default, and then skips the others in silence."""
    return [("-qno-openmp-simd", *clang.REFUSE_OPENMP)]
