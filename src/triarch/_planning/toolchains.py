"""Finds a compiler that can build the architectures."""

from __future__ import annotations

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.search import candidates
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain, UnsuitableError


def find(request: Request, target: BuildTarget) -> Toolchain:
    """The user's compiler, or else the first that can build the target."""
    source = GPU_BACKENDS[target.backend].toolchain
    reasons: list[str] = []
    fixes: list[str] = []
    named, wheel = False, ""
    for candidate in candidates(request, source):
        named = candidate.named
        try:
            toolchain = source.probe(candidate, request, target)
        except UnsuitableError as error:
            reasons.append(error.reason)
            fixes += [error.fix] if error.fix else []
            wheel = wheel or error.wheel
            continue
        passed_over = tuple(f"Passed over: {reason}" for reason in reasons)
        return toolchain._replace(notes=passed_over + toolchain.notes)
    reasons = reasons or [f"Found no {source.programs[0].rpartition('/')[2]}."]
    if source.compiler_wheel and not named and request.option("SKBUILD"):
        wheel, remark = source.compiler_wheel(target)
        reasons.append(remark)
    raise NoToolchainError(reasons, fixes[0] if fixes else source.install, named=named, wheel=wheel)
