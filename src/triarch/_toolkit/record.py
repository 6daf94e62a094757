"""What a toolkit's nvcc knows of the plan for which the toolkit was written."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

# A toolkit holds its own copy of Triarch, which alone reads this file. So it needs no version.
FILE = "libexec/plan.json"
# The table of what clang says of CUDA's features that AMD's cards lack.
EXPLANATIONS = "libexec/cuda_errors.tsv"
# The CUDA and the architecture that the dialect's headers claim to be.
RELEASE, CAPABILITY = "12.0", "70"


class Toolkit(NamedTuple):
    """It holds only what JSON can."""

    root: str
    backend: str
    architectures: Sequence[str]
    title: str  # of the device compiler
    compiler: Sequence[str]  # with the flags that any use of it needs
    language_flags: Sequence[str]  # for the language and all the architectures
    source_flags: Sequence[str]  # that come before a source's own
    profile_flags: Sequence[str]  # that come after them
    separable_flags: Sequence[str]
    host_compiler: Sequence[str]
    runtime_folders: Sequence[str]  # in which a program must look for its libraries
    openmp_runtime: str  # the device compiler's, or nothing if it has none

    @property
    def include(self) -> str:
        return os.path.join(self.root, "include")

    @property
    def lib(self) -> str:
        return os.path.join(self.root, "lib64")

    @property
    def library_flag(self) -> str:
        """The -L for that folder, as `nvcc -v` prints it. CMake finds the link's line by it."""
        return f'"-L{self.lib}"'


def load(root: str) -> Toolkit:
    with open(os.path.join(root, FILE), "rb") as file:
        return Toolkit(**json.load(file))
