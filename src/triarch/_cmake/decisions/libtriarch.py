"""Warns of a libtriarch that cannot work on the memory of the project's GPU."""

from __future__ import annotations

import os
from pathlib import Path

from triarch._backends import GPU_BACKENDS
from triarch._cmake.decisions import missing
from triarch._cmake.decisions.tree import Tree
from triarch._model.errors import printable

NAME = "triarch::kernels"


def decide(tree: Tree) -> None:
    """A missing module is no error, as it can be installed after the project is linked."""
    backend = tree.setup.backend
    # A conda package gets its module where it is installed.
    if backend not in GPU_BACKENDS or os.environ.get("CONDA_BUILD"):
        return
    for user in missing.linkers(tree, NAME)[:1]:
        library = tree.project.find(NAME, user.folder)
        core = library.values["LOCATION"] if library else ""  # only an installed one has it
        folders = (Path(core).parent, Path(core).resolve().parent)  # where libtriarch will look
        if core and not any((folder / f"libtriarch_{backend}.so").exists() for folder in folders):
            lines = (
                f"Triarch: {user.name} links {core}, which has no module for {backend}.",
                "  Its calls on the GPU's memory will fail. Install Triarch again with this "
                f"project's TRIARCH_ARCH, or conda's libtriarch-{backend}.",
            )
            tree.commands.add("message", "WARNING", "\n".join(f" {printable(x)}" for x in lines))
