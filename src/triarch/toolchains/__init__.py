"""Finds a compiler that can build the architectures, with a module for each GPU backend."""

from __future__ import annotations

from triarch.settings import Request
from triarch.toolchains import cuda, hip, sycl
from triarch.toolchains.search import candidates
from triarch.toolchains.toolchain import Need, NoToolchainError, Toolchain, UnfitError, Vendor

VENDORS: dict[str, Vendor] = {"cuda": cuda, "hip": hip, "sycl": sycl}


def find(request: Request, need: Need) -> Toolchain:
    """The user's compiler, or else the first that can meet the need."""
    vendor = VENDORS[need.backend]
    reasons: list[str] = []
    fixes: list[str] = []
    named, wheel = False, ""
    for candidate in candidates(request, vendor):
        named = candidate.named
        try:
            toolchain = vendor.examine(candidate, request, need)
        except UnfitError as unfit:
            reasons.append(unfit.reason)
            fixes += [unfit.fix] if unfit.fix else []
            wheel = wheel or unfit.wheel
            continue
        passed_over = tuple(f"Passed over: {reason}" for reason in reasons)
        return toolchain._replace(notes=passed_over + toolchain.notes)
    reasons = reasons or [f"Found no {vendor.PROGRAMS[0].rpartition('/')[2]}."]
    if vendor is cuda and not named and request.option("SKBUILD"):
        obstacle = cuda.why_wheels_cannot_serve(need)
        wheel = "" if obstacle else cuda.WHEEL
        reasons.append(obstacle or f"Without build isolation, install '{wheel}' first.")
    raise NoToolchainError(reasons, fixes[0] if fixes else vendor.INSTALL, named=named, wheel=wheel)


__all__ = ["Need", "NoToolchainError", "Toolchain", "find"]
