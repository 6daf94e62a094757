"""The real compilers of a folder, for the decisions that must probe them."""

from __future__ import annotations

import os
import shlex

from triarch._cmake.decisions.fitted_options import Compilers, turns_on_openmp
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.records import Folder
from triarch._options.fitting import Fitter, Words
from triarch._options.parsing import Option
from triarch._options.probes import RealCompiler

_FAMILIES = {"GNU": "gcc", "IntelLLVM": "icx", "NVHPC": "nvhpc"}
_FAMILIES.update(dict.fromkeys(("Clang", "LLVMFlang", "Flang"), "clang"))


def family(folder: Folder, language: str) -> str:
    """Returns the compiler's family. The compilers of one family share an OpenMP runtime."""
    name = folder.values[f"CMAKE_{language}_COMPILER_ID"]
    is_wrapped = folder.values[f"CMAKE_{language}_COMPILER_WRAPPER"] == "CrayPrgEnv"
    if name.startswith("Cray") or (is_wrapped and os.environ.get("PE_ENV") == "CRAY"):
        return "cray"
    return _FAMILIES.get(name, name)


def command(folder: Folder, language: str) -> list[str]:
    name = f"CMAKE_{language}_COMPILER"
    return [folder.values[name], *shlex.split(folder.values[f"{name}_ARG1"])]


def of(tree: Tree, folder: Folder) -> Compilers:
    def forms(option: Option) -> list[Words]:
        # This import is late because loading the backends would slow every other configure.
        from triarch._backends import BACKENDS

        language = BACKENDS[tree.setup.backend].cmake
        if turns_on_openmp(option):
            return language.openmp_forms(option.words, family(folder, "CXX"))
        return language.host_forms(option.words)

    host = command(folder, "CXX")
    device = tree.setup.probe_command
    device = device if tree.setup.compiler else [*host, *device]
    fitter = Fitter(RealCompiler(device, tree.answers), forms)
    return Compilers(fitter, RealCompiler(host, tree.answers))
