"""What a toolkit's nvcc knows of the plan for which the toolkit was written."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

# This file needs no format version, as only the toolkit's own copy of Triarch reads it.
FILE = "libexec/plan.json"
# This table explains clang's errors about CUDA features that AMD's cards lack.
EXPLANATIONS = "libexec/cuda_errors.tsv"
# The dialect's headers claim this CUDA release and this compute capability.
RELEASE, CAPABILITY = "12.0", "70"


class Toolkit(NamedTuple):
    """The plan's facts that nvcc needs. They are stored as JSON, so fields must have JSON types."""

    root: str
    backend: str
    architectures: Sequence[str]
    title: str  # of the device compiler
    compiler: Sequence[str]  # with the flags that any use of it needs
    language_flags: Sequence[str]  # for the language and all the architectures
    source_flags: Sequence[str]  # come before a source's own flags
    profile_flags: Sequence[str]  # come after a source's own flags
    separable_flags: Sequence[str]
    host_compiler: Sequence[str]
    runtime_folders: Sequence[str]  # where a program must look for its libraries
    openmp_runtime: str  # the path of the device compiler's libomp, or "" if it has none

    @property
    def include(self) -> str:
        return os.path.join(self.root, "include")

    @property
    def lib(self) -> str:
        return os.path.join(self.root, "lib64")

    @property
    def library_flag(self) -> str:
        """Returns the -L flag for `lib` as `nvcc -v` prints it. CMake finds the link line by it."""
        return f'"-L{self.lib}"'


def load(root: str) -> Toolkit:
    with open(os.path.join(root, FILE), "rb") as file:
        return Toolkit(**json.load(file))
