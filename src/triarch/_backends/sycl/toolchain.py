"""Finds and probes icpx, with oneDPL, and ocloc for machine code."""

from __future__ import annotations

import filecmp
import os
import re
import sys
from pathlib import Path

from triarch._backends.common import commands, compiler_probes, search
from triarch._backends.sycl import arch as sycl
from triarch._backends.sycl import places
from triarch._model.arch import Arch
from triarch._model.request import Request
from triarch._model.toolchain import (
    BuildCommand,
    BuildTarget,
    Candidate,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)

_DPL_ROOTS = ("DPL_ROOT", "DPLROOT", "oneDPL_ROOT", "ONEDPL_ROOT")
INSTALL_DPL = "Install the package onedpl-devel or point DPL_ROOT at oneDPL"
_OLDEST_DPL = (2022, 6)
_DPL_CONFIG = "oneapi/dpl/pstl/onedpl_config.h"
_SYCL_VERSION = "sycl/version.hpp"
_PROBE_SOURCE = f"#include <cstddef>\n#include <{_SYCL_VERSION}>\n"


def probe(
    candidate: Candidate, request: Request, target: BuildTarget, command: BuildCommand
) -> Toolchain:
    """Finds the oneDPL and the ocloc that go with an icpx, and tries them as the build will."""
    icpx = [candidate.path, *candidate.arguments]
    version, library = compiler_probes.run_all(
        request, [[*icpx, "--version"], [*icpx, "-print-file-name=libsycl.so"]]
    )
    number = re.search(r"DPC\+\+/C\+\+ Compiler ([0-9]+\.[0-9]+)", version.output)
    if not number:
        problem = version.failure or "is not Intel's DPC++ compiler"
        raise UnsuitableError(f"{candidate.label} {problem}.")
    title = f"icpx {number[1]} (from {candidate.origin})"
    runtime = library.output.strip()
    if not os.path.isabs(runtime):
        raise UnsuitableError(f"{title} has no libsycl.so.")
    # The program may be a link or a wrapper outside its installation.
    root, libraries = str(Path(candidate.path).parents[1]), Path(runtime).parent.resolve()

    path = request.environment.get("PATH", "").split(os.pathsep)
    ocloc_dir = search.folder_with("ocloc", [os.path.dirname(candidate.path), *filter(None, path)])
    given = [*candidate.arguments, *commands.user_flags(request, SOURCE)]
    tools = candidate.toolchain(title, root)._replace(
        flags=tuple(compiler_probes.host_library_flags(request, given)),
        runtime_library=str(libraries / "libsycl.so"),
        tool_dir=os.path.abspath(ocloc_dir) if ocloc_dir else "",
        standards=compiler_probes.standards(request, [*icpx, "-E"]),
        version=number[1],
        links=True,
    )
    tools = _with_architectures(tools, request, target)
    try:
        return _with_onedpl(tools, request, command)
    except UnsuitableError as obstacle:
        # If the fault is the compiler's own, it fails without oneDPL too, and that error stands.
        _try_out(tools, _PROBE_SOURCE, request, command)
        return tools._replace(sort_obstacle=obstacle)


def _with_architectures(tools: Toolchain, request: Request, target: BuildTarget) -> Toolchain:
    """Asks icpx and ocloc about each architecture. An unsupported detected card gets spir64."""
    title, ocloc = tools.title, os.path.join(tools.tool_dir, "ocloc")
    native = [a for a in (*target.architectures, *target.optional) if a.name != sycl.PORTABLE]
    questions = []
    for arch in native if tools.tool_dir else ():
        option = f"-fsycl-targets={sycl.target(arch.name)}"
        questions.append([tools.compiler, "-fsycl", option, "-###", "-c", compiler_probes.SOURCE])
        questions.append([ocloc, "ids", arch.name])
    answers = compiler_probes.run_all(request, questions)

    built = [arch for arch in target.architectures if arch.name == sycl.PORTABLE]
    built += [Arch(sycl.PORTABLE)] if "all" in target.groups else []
    notes, refusals = [], []
    for i, arch in enumerate(native):
        if not tools.tool_dir:
            reason, fix = f"{title} needs ocloc to build {arch.name}.", "Install intel-ocloc"
        elif "target is invalid" in answers[2 * i].errors:
            reason = f"{title} does not know {arch.name}.{target.typo_hint(arch.name)}"
            fix = "Point CMPLR_ROOT at a newer icpx"
        elif answers[2 * i + 1].failure:
            reason, fix = f"{ocloc} does not know {arch.name}.", "Install an intel-ocloc that does"
        else:
            built.append(arch)
            continue
        fix_or_wait = f"{fix}, or set TRIARCH_ARCH=spir64 to compile at run time"
        refusals.append(UnsuitableError(reason, fix_or_wait))
        if target.detected:
            built.append(Arch(sycl.PORTABLE))
            notes.append(f"{reason} Building spir64, which is compiled when it first runs. {fix}.")
        elif arch in target.architectures:
            raise refusals[-1]
    if not built:
        raise refusals[0]
    lacking = [arch.name for arch in built if arch.name in sycl.WITHOUT_DOUBLE]
    if lacking and not target.detected:
        notes.append(f"There is no double precision on {' or '.join(lacking)}.")
    return tools._replace(architectures=tuple(built), notes=tuple(notes))


def _try_out(tools: Toolchain, source: str, request: Request, command: BuildCommand) -> list[str]:
    """Preprocesses the source for the device as the build would, and returns the headers read."""
    words, files = command(tools), [compiler_probes.SOURCE, "-o", compiler_probes.OUTPUT]
    device = [f"-fsycl-targets={sycl.PORTABLE}", "-fsycl-device-only", *compiler_probes.PREPROCESS]
    listed, linked = compiler_probes.run_all(
        request,
        [[*words, *device], [*words, "-###", *files]],
        source,
    )
    for answer in (linked, listed):
        if answer.failure:
            raise UnsuitableError(
                f"{tools.title} cannot compile for the device: "
                f"{compiler_probes.complaint_of(answer)}",
                "Check CMAKE_SYCL_FLAGS, SYCLFLAGS and the profiles",
            )
    headers = compiler_probes.LISTED.findall(listed.errors)
    own = Path(tools.runtime_library).parents[1] / "include" / _SYCL_VERSION
    for other in (Path(path) for path in headers if path.endswith(_SYCL_VERSION)):
        if own.exists() and not filecmp.cmp(own, other, shallow=False):
            raise UnsuitableError(
                f"{tools.title} finds another compiler's SYCL headers in {other.parents[1]}.",
                "Take that folder out of CPATH, or point DPL_ROOT at a prefix with oneDPL alone",
            )
    return headers


def _with_onedpl(tools: Toolchain, request: Request, command: BuildCommand) -> Toolchain:
    """Adds the chosen oneDPL, and checks that the compiler then finds that version."""
    include = _onedpl(tools.root, str(Path(tools.runtime_library).parents[1]), request)
    if not include:
        raise UnsuitableError(f"{tools.title} has no oneDPL.", INSTALL_DPL, "onedpl-devel")
    # Naming /usr/include would break #include_next.
    tools = tools._replace(sort_include_dirs=() if include == "/usr/include" else (include,))
    headers = _try_out(tools, f"{_PROBE_SOURCE}#include <{_DPL_CONFIG}>\n", request, command)
    config = next((path for path in headers if path.endswith(_DPL_CONFIG)), "")
    found = os.path.normpath(config.removesuffix(_DPL_CONFIG) or include)
    meant = next(iter(request.ranked(_DPL_ROOTS)), None)
    if meant and _version(found) != _version(include):
        raise UnsuitableError(
            f"{tools.title} finds the oneDPL in {found} before that of {meant.origin}, {include}.",
            f"Take {found} out of CPATH and the flags",
        )
    if _version(found) < _OLDEST_DPL:
        has, needs = (".".join(map(str, numbers)) for numbers in (_version(found), _OLDEST_DPL))
        reason = f"The oneDPL in {found} is version {has}, and Triarch needs {needs} or newer."
        raise UnsuitableError(reason, INSTALL_DPL)
    return tools._replace(parts=(found,))


def _version(include: str) -> tuple[int, ...]:
    """Returns the version of the oneDPL in a folder. Newer releases keep it in version_impl.h."""
    files = (Path(include, name) for name in ("oneapi/dpl/internal/version_impl.h", _DPL_CONFIG))
    text = "".join(file.read_text(encoding="utf-8") for file in files if file.exists())
    return tuple(map(int, re.findall(r"define ONEDPL_VERSION_M(?:AJ|IN)OR +([0-9]+)", text)))


def _onedpl(root: str, real_root: str, request: Request) -> str:
    for option in filter(None, map(request.option, _DPL_ROOTS)):
        if not search.folder_with("oneapi/dpl/algorithm", [f"{option.value}/include"]):
            raise UnsuitableError(
                f"{option.origin} is {option.value}, which holds no oneDPL.", INSTALL_DPL
            )
    roots = [prefix for prefix, _ in search.prefixes(request, _DPL_ROOTS)]
    roots += [root, real_root, f"{real_root}/../../dpl/latest", *search.conda_prefixes(request)]
    # The wheel installs into the prefix, three folders above site-packages.
    roots += [sys.prefix, *(os.path.join(folder, "../../..") for folder in sys.path if folder)]
    return search.folder_with("oneapi/dpl/algorithm", (f"{prefix}/include" for prefix in roots))


def _without_root(target: BuildTarget) -> str:
    version = target.toolkit or "2025.3"
    return (
        f"oneAPI {version} would do. To get it without root, run `conda create -n sycl -c "
        f"conda-forge dpcpp_linux-64={version}`, activate that, and `pip install onedpl-devel`."
    )


SOURCE = ToolchainSource(
    language="SYCL",
    roots=("CMPLR_ROOT", "SYCL_ROOT", "SYCL_HOME", "ONEAPI_ROOT"),
    programs=("bin/icpx", "linux/bin/icpx", "compiler/latest/bin/icpx"),
    usual=places.USUAL,
    install=(
        "Install Intel's DPC++ compiler (the package intel-oneapi-compiler-dpcpp-cpp, or "
        "dpcpp_linux-64 from conda-forge) or point CMPLR_ROOT at it"
    ),
    toolkit_name="oneAPI",
    without_root=_without_root,
    probe=probe,
    parts=(*_DPL_ROOTS, "oneDPL_DIR"),
    ignored=dict.fromkeys(("ACPP_TARGETS", "HIPSYCL_TARGETS"), "only AdaptiveCpp reads it"),
    flags_replace_plan=True,
)
