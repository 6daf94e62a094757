"""A cpu plan for other tools. The functions are those of `vendors.Spelling`."""

from __future__ import annotations

from triarch.planning.plan import Plan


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
