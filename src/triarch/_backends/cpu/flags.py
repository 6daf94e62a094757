"""The cpu backend's `FlagWriter`, which writes a plan for compilers and build systems."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping

from triarch._backends.common import compiler_probes
from triarch._model.kokkos import KokkosBuild
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import Command

_OPENMP = "#include <omp.h>\nint main() { return omp_get_max_threads(); }\n"


@functools.cache
def _threads(compiler: Command) -> str:
    """Returns -fopenmp if the compiler has OpenMP, else -pthread, like cmake/detail/cpu.cmake."""
    files = [compiler_probes.SOURCE, "-o", compiler_probes.OUTPUT]
    command = [compiler.program, *compiler.arguments, "-fopenmp", *files]
    (answer,) = compiler_probes.run_all(Request({}, os.environ), [command], _OPENMP)
    return "-pthread" if answer.failure else "-fopenmp"


def compile_flags(plan: Plan) -> list[str]:
    return ["-DTRIARCH_DEVICE_CPU"]


def language_flags(plan: Plan) -> list[str]:
    return ["-x", "c++", _threads(plan.host_compiler)]


def link_flags(plan: Plan) -> list[str]:
    return [_threads(plan.host_compiler)]


def cmake_variables(plan: Plan) -> dict[str, str]:
    return {}


def environment(plan: Plan) -> dict[str, str]:
    return {}


def kokkos(plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
    return KokkosBuild()
