"""A cpu plan for other tools. This is its `FlagWriter`."""

from __future__ import annotations

from triarch._model.plan import Plan


def compile_flags(plan: Plan) -> list[str]:
    return ["-DTRIARCH_DEVICE_CPU"]


def language_flags(plan: Plan) -> list[str]:
    return ["-x", "c++", "-pthread"]


def link_flags(plan: Plan) -> list[str]:
    return ["-pthread"]


def cmake_variables(plan: Plan) -> dict[str, str]:
    return {}


def environment(plan: Plan) -> dict[str, str]:
    return {}


def openmp_flags(plan: Plan) -> dict[str, list[str]]:
    return {"clang": ["-fopenmp"], "gcc": ["-fopenmp"], "nvhpc": ["-mp"], "icx": ["-fiopenmp"]}


def kokkos_names(plan: Plan) -> tuple[str, str]:
    return "", ""
