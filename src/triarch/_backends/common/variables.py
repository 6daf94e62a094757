"""A plan's compiler in the variables that CMake reads for any language."""

from __future__ import annotations

import shlex

from triarch._model.toolchain import Toolchain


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
