"""The hip backend's `CMakeLanguage`: CMake's language HIP, with clang."""

from __future__ import annotations

from triarch._backends.common import clang
from triarch._backends.hip import flags
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan

host_forms = clang.host_forms


def describe(plan: Plan) -> DeviceLanguage:
    return DeviceLanguage(
        "HIP",
        "HIP",
        module_folder="cuda_hip",
        source_flags=[*flags.compile_flags(plan), *clang.flags_for_no_paths(plan)],
        separable_flags=("-fgpu-rdc", "--no-offload-new-driver"),
        optimising_flags=("-Xarch_device", "-O3"),
        strict_flags=clang.STRICT_OPTIONS,
        link_libraries=(plan.tools.runtime_library,),
        architecture_property="HIP_ARCHITECTURES",
        check_environment=(f"ROCM_PATH={plan.tools.root}", "HIP_PATH="),
        keeps_runtime_path=True,
        host_links=True,
    )


def openmp_forms(flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
    """Offers OpenMP only if the host compiler is clang, as the link needs clang's runtime.

    Target regions are errors, as clang runs none from a HIP source.
    """
    threads = ("-fopenmp", "-Werror=hip-omp-target-directives")
    return [*([threads] if family == "clang" else []), clang.REFUSE_OPENMP]
