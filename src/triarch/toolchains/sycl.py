"""icpx, with oneDPL, and ocloc for machine code."""

from __future__ import annotations

import os
import re
import sys

from triarch.architectures import Arch, sycl
from triarch.architectures.parse import merged
from triarch.settings import Request
from triarch.toolchains import questions, search
from triarch.toolchains.questions import SOURCE
from triarch.toolchains.toolchain import Candidate, Need, Toolchain, UnfitError

OPTION = "CMAKE_SYCL_COMPILER"
VARIABLE = "SYCLCXX"
ROOTS: tuple[str, ...] = ("CMPLR_ROOT",)
PROGRAMS: tuple[str, ...] = ("bin/icpx", "linux/bin/icpx")
USUAL: tuple[str, ...] = ("/opt/intel/oneapi/compiler/latest", "/opt/intel/oneapi/compiler/2*")
WHEELS: tuple[str, ...] = ()
LOCATOR: tuple[str, ...] = ()
INSTALL = (
    "Install Intel's DPC++ compiler (the package intel-oneapi-compiler-dpcpp-cpp, or "
    "dpcpp_linux-64 from conda-forge) or point CMPLR_ROOT at it"
)
INSTALL_DPL = "Install the package onedpl-devel or point DPL_ROOT at oneDPL"


def examine(candidate: Candidate, request: Request, need: Need) -> Toolchain:
    """Asks icpx and ocloc about each architecture. A detected card falls back to spir64."""
    icpx = candidate.path
    root = os.path.dirname(os.path.dirname(icpx))
    path = request.environment.get("PATH", "").split(os.pathsep)
    ocloc_dir = search.folder_with("ocloc", [os.path.dirname(icpx), *filter(None, path)])
    flags = questions.host_library_flags(
        request, search.user_flags(request, "CMAKE_SYCL_FLAGS", "SYCLFLAGS")
    )
    native = [a for a in (*need.architectures, *need.optional()) if a.name != sycl.PORTABLE]
    commands = [[icpx, "--version"], [icpx, "-print-file-name=libsycl.so"]]
    for arch in native if ocloc_dir else ():
        target = f"-fsycl-targets={sycl.target(arch.name)}"
        commands.append([icpx, "-fsycl", target, "-###", "-c", SOURCE])
        commands.append([os.path.join(ocloc_dir, "ocloc"), "ids", arch.name])
    version, library, *answers = questions.ask_all(request, commands)

    number = re.search(r"DPC\+\+/C\+\+ Compiler ([0-9]+\.[0-9]+)", version.output)
    if not number:
        problem = version.failure or "is not Intel's DPC++ compiler"
        raise UnfitError(f"{icpx} (from {candidate.origin}) {problem}.")
    title = f"icpx {number[1]} (from {candidate.origin})"
    runtime = library.output.strip()
    if not os.path.isabs(runtime):
        raise UnfitError(f"{title} has no libsycl.so.")
    # The program may be a link or a wrapper outside its installation.
    include = _onedpl(root, os.path.realpath(f"{os.path.dirname(runtime)}/.."), request)
    if not include:
        raise UnfitError(f"{title} has no oneDPL.", INSTALL_DPL, "onedpl-devel")

    built = [arch for arch in need.architectures if arch.name == sycl.PORTABLE]
    notes = []
    for i, arch in enumerate(native):
        if not ocloc_dir:
            reason, fix = f"{title} needs ocloc to build {arch.name}.", "Install intel-ocloc"
        elif "target is invalid" in answers[2 * i].errors:
            reason = f"{title} does not know {arch.name}.{need.typo_hint(arch.name)}"
            fix = "Point CMPLR_ROOT at a newer icpx"
        elif answers[2 * i + 1].failure:
            reason, fix = f"{ocloc_dir}/ocloc does not know {arch.name}.", "Update intel-ocloc"
        else:
            built.append(arch)
            continue
        if need.detected:
            built.append(Arch(sycl.PORTABLE))
            notes.append(f"{reason} Building spir64, which is compiled when it first runs. {fix}.")
        elif arch in need.architectures:
            raise UnfitError(reason, f"{fix}, or set TRIARCH_ARCH=spir64 to compile at run time")
    if need.also_main:
        built.append(Arch(sycl.PORTABLE))
    return Toolchain(
        icpx,
        title,
        root,
        merged("sycl", built),
        tuple(flags),
        (include,),
        os.path.join(os.path.realpath(os.path.dirname(runtime)), "libsycl.so"),
        tool_dir=os.path.abspath(ocloc_dir) if ocloc_dir else "",
        notes=tuple(notes),
    )


def _onedpl(root: str, real_root: str, request: Request) -> str:
    roots = [prefix for prefix, _ in search.prefixes(request, ("DPL_ROOT", "DPLROOT"))]
    roots += [root, real_root, f"{real_root}/../../dpl/latest", *search.conda_prefixes(request)]
    # The wheel installs into the prefix, three folders above site-packages.
    roots += [sys.prefix, *(os.path.join(folder, "../../..") for folder in sys.path if folder)]
    return search.folder_with("oneapi/dpl/algorithm", (f"{prefix}/include" for prefix in roots))
