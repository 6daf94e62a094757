"""Writes a plan's compiler in the variables that CMake reads for any language."""

from __future__ import annotations

import os
import shlex

from triarch._model.plan import Plan
from triarch._model.toolchain import Toolchain
from triarch._system import locations


def for_cmake(language: str, tools: Toolchain) -> dict[str, str]:
    name = f"CMAKE_{language}_COMPILER"
    found = {name: tools.compiler}
    if tools.arguments or tools.launcher:
        found[f"{name}_ARG1"] = shlex.join(tools.arguments)
    if tools.launcher:
        found[f"{name}_LAUNCHER"] = ";".join(tools.launcher)
    return found


def for_shell(language: str, tools: Toolchain) -> dict[str, str]:
    launcher = {f"CMAKE_{language}_COMPILER_LAUNCHER": ";".join(tools.launcher)}
    compiler = " ".join([tools.compiler, *map(shlex.quote, tools.arguments)])
    return {f"{language}CXX": compiler, **(launcher if tools.launcher else {})}


def needed_flags(plan: Plan) -> list[str]:
    """Returns the flags, such as --sysroot, that the device compiler needs even without Triarch."""
    if not plan.toolchain:
        return []
    headers = (os.path.join(locations.include_dir(), name) for name in plan.tools.includes)
    return [*plan.tools.flags, *(f"--include={header}" for header in headers)]
