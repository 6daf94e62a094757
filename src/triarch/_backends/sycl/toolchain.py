"""icpx, with oneDPL, and ocloc for machine code."""

from __future__ import annotations

import os
import re
import sys

from triarch._backends.common import compiler_probes, search
from triarch._backends.sycl import arch as sycl
from triarch._model.arch import Arch
from triarch._model.request import Request
from triarch._model.toolchain import (
    BuildTarget,
    Candidate,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)

_DPL_ROOTS = ("DPL_ROOT", "DPLROOT")
INSTALL_DPL = "Install the package onedpl-devel or point DPL_ROOT at oneDPL"


def probe(candidate: Candidate, request: Request, target: BuildTarget) -> Toolchain:
    """Asks icpx and ocloc about each architecture. A detected card falls back to spir64."""
    icpx = candidate.path
    root = os.path.dirname(os.path.dirname(icpx))
    path = request.environment.get("PATH", "").split(os.pathsep)
    ocloc_dir = search.folder_with("ocloc", [os.path.dirname(icpx), *filter(None, path)])
    flags = compiler_probes.host_library_flags(
        request, search.user_flags(request, "CMAKE_SYCL_FLAGS", "SYCLFLAGS")
    )
    native = [a for a in (*target.architectures, *target.optional) if a.name != sycl.PORTABLE]
    commands = [[icpx, "--version"], [icpx, "-print-file-name=libsycl.so"]]
    for arch in native if ocloc_dir else ():
        option = f"-fsycl-targets={sycl.target(arch.name)}"
        commands.append([icpx, "-fsycl", option, "-###", "-c", compiler_probes.SOURCE])
        commands.append([os.path.join(ocloc_dir, "ocloc"), "ids", arch.name])
    version, library, *answers = compiler_probes.run_all(request, commands)

    number = re.search(r"DPC\+\+/C\+\+ Compiler ([0-9]+\.[0-9]+)", version.output)
    if not number:
        problem = version.failure or "is not Intel's DPC++ compiler"
        raise UnsuitableError(f"{icpx} (from {candidate.origin}) {problem}.")
    title = f"icpx {number[1]} (from {candidate.origin})"
    runtime = library.output.strip()
    if not os.path.isabs(runtime):
        raise UnsuitableError(f"{title} has no libsycl.so.")
    # The program may be a link or a wrapper outside its installation.
    include = _onedpl(root, os.path.realpath(f"{os.path.dirname(runtime)}/.."), request)
    if not include:
        raise UnsuitableError(f"{title} has no oneDPL.", INSTALL_DPL, "onedpl-devel")

    built = [arch for arch in target.architectures if arch.name == sycl.PORTABLE]
    notes = []
    for i, arch in enumerate(native):
        if not ocloc_dir:
            reason, fix = f"{title} needs ocloc to build {arch.name}.", "Install intel-ocloc"
        elif "target is invalid" in answers[2 * i].errors:
            reason = f"{title} does not know {arch.name}.{target.typo_hint(arch.name)}"
            fix = "Point CMPLR_ROOT at a newer icpx"
        elif answers[2 * i + 1].failure:
            reason, fix = f"{ocloc_dir}/ocloc does not know {arch.name}.", "Update intel-ocloc"
        else:
            built.append(arch)
            continue
        if target.detected:
            built.append(Arch(sycl.PORTABLE))
            notes.append(f"{reason} Building spir64, which is compiled when it first runs. {fix}.")
        elif arch in target.architectures:
            raise UnsuitableError(
                reason, f"{fix}, or set TRIARCH_ARCH=spir64 to compile at run time"
            )
    if target.also_main:
        built.append(Arch(sycl.PORTABLE))
    return Toolchain(
        icpx,
        title,
        root,
        tuple(built),
        tuple(flags),
        (include,),
        os.path.join(os.path.realpath(os.path.dirname(runtime)), "libsycl.so"),
        tool_dir=os.path.abspath(ocloc_dir) if ocloc_dir else "",
        notes=tuple(notes),
        version=number[1],
        links=True,
    )


def _onedpl(root: str, real_root: str, request: Request) -> str:
    roots = [prefix for prefix, _ in search.prefixes(request, _DPL_ROOTS)]
    roots += [root, real_root, f"{real_root}/../../dpl/latest", *search.conda_prefixes(request)]
    # The wheel installs into the prefix, three folders above site-packages.
    roots += [sys.prefix, *(os.path.join(folder, "../../..") for folder in sys.path if folder)]
    return search.folder_with("oneapi/dpl/algorithm", (f"{prefix}/include" for prefix in roots))


SOURCE = ToolchainSource(
    option="CMAKE_SYCL_COMPILER",
    variable="SYCLCXX",
    roots=("CMPLR_ROOT",),
    programs=("bin/icpx", "linux/bin/icpx"),
    usual=("/opt/intel/oneapi/compiler/latest", "/opt/intel/oneapi/compiler/2*"),
    install=(
        "Install Intel's DPC++ compiler (the package intel-oneapi-compiler-dpcpp-cpp, or "
        "dpcpp_linux-64 from conda-forge) or point CMPLR_ROOT at it"
    ),
    probe=probe,
    more_variables=_DPL_ROOTS,
)
