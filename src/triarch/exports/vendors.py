"""Picks the module that spells a plan for its backend."""

from __future__ import annotations

from typing import Protocol

from triarch.exports import cpu, cuda, hip, sycl
from triarch.planning.plan import Plan


class Spelling(Protocol):
    """How one backend's plan is written for compilers and build systems."""

    def compile_flags(self, plan: Plan) -> list[str]:
        """What device sources need beyond their language, architectures and include folders."""

    def language_flags(self, plan: Plan) -> list[str]:
        """The language and the architectures, which CMake would add by itself."""

    def link_flags(self, plan: Plan) -> list[str]:
        """For linking device objects with the project's own compiler."""

    def cmake_variables(self, plan: Plan) -> dict[str, str]:
        """CMake's own variables."""

    def environment(self, plan: Plan) -> dict[str, str]:
        """The environment variables that CMake, PyTorch and Make builds read."""

    def openmp_flags(self, plan: Plan) -> dict[str, list[str]]:
        """The flags for OpenMP offload, for each family of compilers that can; the usual first."""


SPELLINGS: dict[str, Spelling] = {"cuda": cuda, "hip": hip, "sycl": sycl, "cpu": cpu}
