"""The sycl backend's `FlagWriter`, which writes a plan for compilers and build systems."""

from __future__ import annotations

import os
from collections.abc import Mapping

from triarch._backends.common import variables
from triarch._backends.sycl import arch as sycl
from triarch._model.kokkos import KokkosBuild
from triarch._model.plan import Plan

_KOKKOS = {
    **dict.fromkeys(("acm-g10", "acm-g11", "acm-g12"), "INTEL_DG2"),
    "spir64": "INTEL_GEN",
    "tgllp": "INTEL_GEN12LP",
    "dg1": "INTEL_DG1",
    "pvc": "INTEL_PVC",
}


def _native(plan: Plan) -> str:
    return ",".join(name for name in plan.names if name != sycl.PORTABLE)


def compile_flags(plan: Plan) -> list[str]:
    # oneDPL's host policies would need TBB, and so would libstdc++'s if it saw TBB's headers.
    no_tbb = ["-DONEDPL_USE_TBB_BACKEND=0", "-D_GLIBCXX_USE_TBB_PAR_BACKEND=0"]
    return [*plan.tools.flags, *no_tbb]


def language_flags(plan: Plan) -> list[str]:
    targets = ",".join(map(sycl.target, plan.names))
    # icpx defaults to unsafe maths.
    return ["-fsycl", f"-fsycl-targets={targets}", "-fp-model=precise", "-no-intel-lib", "-fPIC"]


def link_flags(plan: Plan) -> list[str]:
    """Returns flags for icpx as the linker, as the objects' device code is linked only then."""
    rpath = f"-Wl,-rpath,{os.path.dirname(plan.tools.runtime_library)}"
    return [*language_flags(plan), *plan.tools.flags, rpath]


def cmake_variables(plan: Plan) -> dict[str, str]:
    return variables.for_cmake("SYCL", plan.tools)


def environment(plan: Plan) -> dict[str, str]:
    return {**variables.for_shell("SYCL", plan.tools), "TORCH_XPU_ARCH_LIST": _native(plan)}


def kokkos(plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
    host, planned = map(os.path.realpath, (plan.host_compiler.program, plan.tools.compiler))
    arch = _KOKKOS.get(plan.names[0], "")
    # Kokkos compiles machine code file by file, and icpx -fsycl-link cannot take such objects.
    is_portable = plan.names[0] == sycl.PORTABLE
    return KokkosBuild("SYCL", arch, finds_compiler=host == planned, relocatable=is_portable)
