"""clang for HIP, with rocThrust and rocPRIM."""

from __future__ import annotations

import glob
import os
import re

from triarch.architectures import Arch, hip
from triarch.architectures.parse import merged
from triarch.process import Outcome
from triarch.settings import Request
from triarch.toolchains import questions, search
from triarch.toolchains.questions import SOURCE
from triarch.toolchains.toolchain import Candidate, Need, Toolchain, UnfitError

OPTION = "CMAKE_HIP_COMPILER"
VARIABLE = "HIPCXX"
ROOTS: tuple[str, ...] = ("ROCM_PATH", "HIP_PATH")
PROGRAMS: tuple[str, ...] = (
    "bin/amdclang++",
    "llvm/bin/clang++",
    "lib/llvm/bin/clang++",
    "bin/clang++",
)
USUAL: tuple[str, ...] = ("/opt/rocm", "/opt/rocm-*", "/usr/lib64/rocm", "/usr/lib/llvm-*")
WHEELS: tuple[str, ...] = ("_rocm_sdk_devel",)
INSTALL = "Install ROCm (the packages rocm-hip-sdk and rocthrust) or point ROCM_PATH at it"

# rocPRIM refuses an architecture with an #error in its atomics.
_QUESTION = "#include <thrust/version.h>\n#include <rocprim/intrinsics/atomic.hpp>\n"
# A toolchain with this file is known to mix versions, and is not meant for code that runs.
_COMPILE_ONLY = "share/triarch/compile-only"


def examine(candidate: Candidate, request: Request, need: Need) -> Toolchain:
    """Has clang preprocess the sort library's headers for each architecture."""
    clang = candidate.path
    if os.path.basename(clang).startswith("hipcc"):
        raise UnfitError(
            f"{clang} (from {candidate.origin}) is a wrapper that CMake does not accept.",
            "Name the amdclang++ or clang++ of the same ROCm",
        )
    _require_compatible_features(need)
    root = _root(clang, request)
    if not root:
        raise UnfitError(f"{clang} (from {candidate.origin}) has no HIP headers to go with it.")
    given = search.user_flags(request, "CMAKE_HIP_FLAGS", "HIPFLAGS")
    flags = [f"--rocm-path={root}"] if root != "/usr" else []
    includes = _sort_includes(root, request)
    host_flags = questions.host_library_flags(request, given)
    wanted = [*need.architectures, *need.optional()]

    def ask(flags: list[str]) -> list[Outcome]:
        base = [clang, *flags, *given, *(f"-isystem{folder}" for folder in includes), "-std=c++17"]
        base += ["-x", "hip", "--cuda-device-only", "-M", SOURCE]
        commands = [[*base, f"--offload-arch={arch.name}"] for arch in wanted]
        return questions.ask_all(request, [[clang, "--version"], *commands], _QUESTION)

    version, *answers = ask(flags + host_flags)
    if "--gcc-install-dir" in answers[0].errors:  # older than clang 16
        version, *answers = ask(flags)
    else:
        flags += host_flags
    number = re.search(r"clang version ([0-9]+\.[0-9]+)", version.output)
    if not number:
        raise UnfitError(f"{clang} (from {candidate.origin}) {version.failure or 'is not clang'}.")
    title = f"{os.path.basename(clang)} {number[1]} (from {candidate.origin})"
    if not includes:
        raise UnfitError(f"{title} has no rocThrust under {root}.", "Install the package rocthrust")
    built = [(arch, answer) for arch, answer in zip(wanted, answers) if not answer.failure]
    for arch, answer in zip(wanted, answers):
        if answer.failure and (arch in need.architectures or not built):
            raise _cannot_build(title, arch, answer, need)
    questions.require_thrust(title, built[0][1].output, amd=True)
    runtime = _runtime(title, root)
    return Toolchain(
        clang,
        title,
        root,
        merged("hip", (arch for arch, _ in built)),
        tuple(flags),
        tuple(includes),
        runtime,
        questions.newer_libstdcxx(request, os.path.dirname(runtime)),
        warnings=_check_versions(root, runtime),
    )


def _require_compatible_features(need: Need) -> None:
    features: dict[str, set[str]] = {}
    for arch in need.architectures:
        mentioned = set(re.findall(r":(\w+)", arch.name))
        if features.setdefault(hip.processor(arch.name), mentioned) != mentioned:
            raise UnfitError(
                f"clang cannot build {hip.processor(arch.name)} both with and without a feature.",
                "List it once, or name the feature each time, as in gfx90a:xnack+ gfx90a:xnack-",
            )


def _root(clang: str, request: Request) -> str:
    """The installation that the compiler is in, or else the one that the user points at."""
    roots = []
    for folder in (clang, os.path.realpath(clang)):
        folder = os.path.dirname(folder)
        for _ in range(3):
            folder = os.path.dirname(folder)
            roots.append(folder)
    pointed = [root for root, _ in search.prefixes(request, ROOTS)]
    own = [root for root in roots if root != "/usr"]
    everywhere = [*own, *pointed, *search.conda_prefixes(request), *roots]
    return search.folder_with("include/hip/hip_runtime.h", everywhere)


def _sort_includes(root: str, request: Request) -> list[str]:
    """Spack and some distributions install each library in a prefix of its own."""
    roots = [root, *(prefix for prefix, _ in search.prefixes(request, ROOTS))]
    folders = [os.path.join(prefix, "include") for prefix in roots]
    found = [search.folder_with(name, folders) for name in ("thrust/system/hip", "rocprim")]
    return list(dict.fromkeys(found)) if all(found) else []


def _cannot_build(title: str, arch: Arch, answer: Outcome, need: Need) -> UnfitError:
    complaint = answer.complaint()
    newer = f"Point ROCM_PATH at a ROCm that supports {arch.name}"
    newer += " (7.0 or later)" if hip.processor(arch.name) == "gfx950" else ""
    if "invalid target ID" in complaint or "unsupported HIP gpu architecture" in complaint:
        return UnfitError(f"{title} does not know {arch.name}.{need.typo_hint(arch.name)}", newer)
    if "device library" in complaint:
        return UnfitError(
            f"{title} has no ROCm device library for {arch.name}.",
            f"Install the package rocm-device-libs. {newer}",
        )
    if "/rocprim/" in complaint:
        said = complaint.rpartition("error: ")[2]
        return UnfitError(f"The rocPRIM of {title} cannot build {arch.name}: {said}.", newer)
    return UnfitError(f"{title} cannot preprocess rocThrust for {arch.name}: {complaint}")


def _runtime(title: str, root: str) -> str:
    folders = [f"{root}/lib", f"{root}/lib64", *glob.glob(f"{glob.escape(root)}/lib/*-linux-gnu")]
    folder = search.folder_with("libamdhip64.so", folders)
    if not folder:
        raise UnfitError(f"{title} has no libamdhip64.so under {root}.")
    return os.path.join(folder, "libamdhip64.so")


def _check_versions(root: str, runtime: str) -> tuple[str, ...]:
    try:
        with open(f"{root}/include/hip/hip_version.h", encoding="utf-8") as file:
            headers = re.search(r"define HIP_VERSION_MAJOR ([0-9]+)", file.read())
    except OSError:
        headers = None
    library = re.search(r"\.so\.([0-9]+)", os.path.basename(os.path.realpath(runtime)))
    if not headers or not library or headers[1] == library[1]:
        return ()
    reason = (
        f"The HIP headers in {root} are version {headers[1]}, but the runtime there is version "
        f"{library[1]}, and their structures differ."
    )
    fix = "Point ROCM_PATH at a ROCm whose headers and runtime have the same major version"
    if os.path.exists(os.path.join(root, _COMPILE_ONLY)):
        return (f"{reason} This toolchain is for compile tests: do not run what it builds. {fix}.",)
    raise UnfitError(reason, fix)
