"""Warns of a libtriarch that cannot work on the memory of the project's GPU."""

from __future__ import annotations

import os
from pathlib import Path

from triarch._cmake.decisions import missing
from triarch._cmake.decisions.tree import Tree
from triarch._model.errors import TriarchError
from triarch._system.quoting import cmake_error

NAME = "triarch::kernels"


def decide(tree: Tree) -> None:
    """A missing module is no error, as it can be installed after the project is linked."""
    backend, language = tree.setup.backend, tree.setup.language
    # Only a GPU's plan can lack a language, as it does when there is no device compiler.
    needs_module = language.module_folder if language else backend
    # A conda package gets its module where it is installed.
    if not needs_module or os.environ.get("CONDA_BUILD"):
        return
    for user in missing.linkers(tree, NAME)[:1]:
        library = tree.project.find(NAME, user.folder)
        core = library.values["LOCATION"] if library else ""  # only an installed one has it
        folders = (Path(core).parent, Path(core).resolve().parent)  # where libtriarch will look
        if core and not any((folder / f"libtriarch_{backend}.so").exists() for folder in folders):
            lack = TriarchError(
                f"{user.name} links {core}, which has no module for {backend}.",
                "Its calls on the GPU's memory will fail. Install Triarch again with this "
                f"project's TRIARCH_ARCH, or conda's libtriarch-{backend}.",
            )
            tree.commands.add("message", "WARNING", cmake_error(lack))
