"""Gives each user of triarch::torch its extension name, and what its dialect needs of PyTorch."""

from __future__ import annotations

import os

from triarch._cmake.decisions import missing
from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree
from triarch._model.errors import TriarchError

NAME = "triarch::torch"
_OUTPUT_NAME = "$<TARGET_PROPERTY:OUTPUT_NAME>"
_MODULE_NAME = f"$<IF:$<BOOL:{_OUTPUT_NAME}>,{_OUTPUT_NAME},$<TARGET_PROPERTY:NAME>>"


def _refuse_another_pytorch(tree: Tree) -> None:
    for folder in tree.project.folders.values():
        found = folder.values["TORCH_INSTALL_PREFIX"]
        if found and os.path.realpath(found) != os.path.realpath(tree.setup.torch_folder):
            raise TriarchError(
                f"find_package(Torch) found {found}, and the plan follows the PyTorch in "
                f"{tree.setup.torch_folder}.",
                "Point Torch_DIR at that one's share/cmake/Torch, or Python_EXECUTABLE at the "
                "Python that has the other.",
            )


def decide(tree: Tree, everything: list[Contents]) -> None:
    if not tree.setup.torch_folder:
        fix = "Write find_package(Triarch REQUIRED COMPONENTS torch) before triarch_enable_gpu()."
        missing.withhold(tree, NAME, TriarchError("the plan does not follow PyTorch.", fix))
        return
    _refuse_another_pytorch(tree)
    headers = ""
    for contents in everything:
        target = contents.target
        if not any(link.name == NAME for link in tree.links.used(target)):
            continue
        own = target.values["COMPILE_DEFINITIONS"] + target.folder.values["COMPILE_DEFINITIONS"]
        definitions = []
        if "TORCH_EXTENSION_NAME" not in own:
            definitions.append(f"TORCH_EXTENSION_NAME=$<MAKE_C_IDENTIFIER:{_MODULE_NAME}>")
        if contents.dialect == "CUDA" != tree.language.name:
            # These are imported late, as only AMD builds need them and they load every backend.
            from triarch._backends import cuda
            from triarch._dialect import pytorch

            definitions += map(tree.for_device_sources, cuda.BACKEND.pytorch.device_definitions)
            headers = headers or pytorch.write_headers(tree.setup.torch_folder, tree.folder)
            tree.commands.add(
                "target_include_directories", target.name, "BEFORE", "PRIVATE", headers
            )
        else:
            definitions += tree.setup.torch_definitions
        tree.commands.extend_property(target.name, "COMPILE_DEFINITIONS", definitions)
