"""clang for HIP, with rocThrust and rocPRIM."""

from __future__ import annotations

import os
import re

from triarch._backends.common import compiler_probes, search
from triarch._backends.hip import arch as hip
from triarch._backends.hip import rocm
from triarch._model.arch import Arch
from triarch._model.request import Request
from triarch._model.toolchain import (
    BuildTarget,
    Candidate,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)
from triarch._system.process import Outcome

# rocPRIM refuses an architecture with an #error in its atomics.
_PROBE_SOURCE = "#include <thrust/version.h>\n#include <rocprim/intrinsics/atomic.hpp>\n"
# A header, as -H lists it. From clang 21, -M lists none for the device.
_LISTED = re.compile(r"(?m)^\.+ (.*)")
_INCLUDE_VARIABLES = ("CPATH", "_INCLUDE_PATH")


def probe(candidate: Candidate, request: Request, target: BuildTarget) -> Toolchain:
    """Has clang preprocess the sort library's headers for each architecture."""
    clang = candidate.path
    if os.path.basename(clang).startswith("hipcc"):
        raise UnsuitableError(
            f"{clang} (from {candidate.origin}) is a wrapper that CMake does not accept.",
            "Name the amdclang++ or clang++ of the same ROCm",
        )
    _require_compatible_features(target)
    (version,) = compiler_probes.run_all(request, [[clang, "--version"]])
    number = re.search(r"clang version (([0-9]+)\.[0-9]+)", version.output)
    if not number:
        raise UnsuitableError(
            f"{clang} (from {candidate.origin}) {version.failure or 'is not clang'}."
        )
    title = f"{os.path.basename(clang)} {number[1]} (from {candidate.origin})"
    own = _compiler_prefixes(clang, version.output)
    root = rocm.root(request, own)
    if not root:
        raise UnsuitableError(
            f"{clang} (from {candidate.origin}) has no HIP headers to go with it."
        )
    rocm.require_meant(request, title, root)
    clang_major, hip_version = int(number[2]), rocm.version(root)
    bridge = _flags_for_the_pair(title, clang_major, hip_version)
    includes = rocm.include_dirs(request, root)
    if not includes:
        raise UnsuitableError(
            f"{title} has no rocThrust under {root}.", "Install the package rocthrust"
        )

    given = search.user_flags(request, "CMAKE_HIP_FLAGS", "HIPFLAGS")
    has_gcc_install_dir = clang_major >= 16
    host_flags = compiler_probes.host_library_flags(request, given) if has_gcc_install_dir else []
    searched = _searched(request, [clang, *host_flags, *given])
    includes = [folder for folder in includes if os.path.realpath(folder) not in searched]
    bitcode = rocm.device_libraries(request, root, own)
    flags = [f"--rocm-path={root}", *([f"--rocm-device-lib-path={bitcode}"] if bitcode else [])]
    flags += [f"--hip-path={root}"] if request.variable("HIP_PATH") else []  # or that would win
    flags += host_flags

    wanted = [*target.architectures, *target.optional]
    base = [clang, *flags, *given, *(f"-isystem{folder}" for folder in includes), "-std=c++17"]
    base += [
        "-x",
        "hip",
        "--cuda-device-only",
        "-E",
        "-H",
        "-o",
        os.devnull,
        compiler_probes.SOURCE,
    ]
    commands = [[*base, f"--offload-arch={arch.name}"] for arch in wanted]
    answers = compiler_probes.run_all(request, commands, _PROBE_SOURCE)
    built = [(arch, answer) for arch, answer in zip(wanted, answers) if not answer.failure]
    for arch, answer in zip(wanted, answers):
        if answer.failure and (arch in target.architectures or not built):
            raise _cannot_build(title, arch, answer, target)
    compiler_probes.require_thrust(title, _LISTED.findall(built[0][1].errors), amd=True)
    runtime = rocm.runtime(title, root)
    mismatch = rocm.check_runtime(root, runtime)
    return Toolchain(
        clang,
        title,
        root,
        tuple(arch for arch, _ in built),
        (*flags, *bridge),
        tuple(includes),
        runtime,
        compiler_probes.newer_libstdcxx(request, os.path.dirname(runtime)),
        warnings=mismatch,
        version=hip_version,
        compile_only=bool(mismatch),
    )


def _require_compatible_features(target: BuildTarget) -> None:
    features: dict[str, set[str]] = {}
    for arch in target.architectures:
        mentioned = set(re.findall(r":(\w+)", arch.name))
        if features.setdefault(hip.processor(arch.name), mentioned) != mentioned:
            raise UnsuitableError(
                f"clang cannot build {hip.processor(arch.name)} both with and without a feature.",
                "List it once, or name the feature each time, as in gfx90a:xnack+ gfx90a:xnack-",
            )


def _compiler_prefixes(clang: str, version: str) -> list[str]:
    """Where it was found, and where it really is: it may be a link, or a script as in a wheel."""
    folders = [os.path.dirname(clang), os.path.dirname(os.path.realpath(clang))]
    folders += re.findall(r"(?m)^InstalledDir: (/.*)", version)
    return list(dict.fromkeys(os.path.dirname(os.path.normpath(folder)) for folder in folders))


def _flags_for_the_pair(title: str, clang: int, hip_version: str) -> list[str]:
    """HIP's headers lean on what the clang of their own release has."""
    headers = tuple(map(int, hip_version.split(".")))
    if (headers < (7,) and clang > 21) or (headers >= (7,) and clang < 19):
        needed = "21 or older" if clang > 21 else "19 or newer"
        raise UnsuitableError(
            f"{title} cannot compile the headers of HIP {hip_version}, which need clang {needed}.",
            "Use the compiler that came with that ROCm",
        )
    lacks_half_math = clang >= 23 and headers <= (7, 2)
    return ["--include=triarch/detail/hip_half_math.hpp"] if lacks_half_math else []


def _searched(request: Request, command: list[str]) -> set[str]:
    """The folders that clang searches in any shell. Naming one would break #include_next."""
    plain = {k: v for k, v in request.environment.items() if not k.endswith(_INCLUDE_VARIABLES)}
    (answer,) = compiler_probes.run_all(
        Request({}, plain), [[*command, "-E", "-v", compiler_probes.SOURCE]]
    )
    listing = answer.errors.partition("<...> search starts here:")[2]
    # With another sysroot, clang searches a ROCm in /usr last, which is where it belongs.
    return {"/usr/include", *map(os.path.realpath, re.findall(r"(?m)^ (/.*)", listing))}


def _cannot_build(title: str, arch: Arch, answer: Outcome, target: BuildTarget) -> UnsuitableError:
    complaint = answer._replace(errors=_LISTED.sub("", answer.errors)).complaint()
    newer = f"Point ROCM_PATH at a ROCm that supports {arch.name}"
    newer += " (7.0 or later)" if hip.processor(arch.name) == "gfx950" else ""
    if "invalid target ID" in complaint or "unsupported HIP gpu architecture" in complaint:
        return UnsuitableError(
            f"{title} does not know {arch.name}.{target.typo_hint(arch.name)}", newer
        )
    if "device library" in complaint:
        return UnsuitableError(
            f"{title} has no ROCm device library for {arch.name}.",
            f"Install the package rocm-device-libs. {newer}",
        )
    if "/rocprim/" in complaint:
        said = complaint.rpartition("error: ")[2]
        return UnsuitableError(f"The rocPRIM of {title} cannot build {arch.name}: {said}.", newer)
    return UnsuitableError(f"{title} cannot preprocess rocThrust for {arch.name}: {complaint}")


SOURCE = ToolchainSource(
    option="CMAKE_HIP_COMPILER",
    variable="HIPCXX",
    roots=rocm.ROOTS,
    programs=(
        "bin/amdclang++",
        "llvm/bin/clang++",
        "lib/llvm/bin/clang++",
        "bin/clang++",
        "clang++",  # HIP_CLANG_PATH names the folder itself
    ),
    usual=("/opt/rocm", "/opt/rocm-*", "/usr/lib64/rocm", "/usr/lib/llvm-*"),
    wheels=("_rocm_sdk_devel",),
    locator=("rocm-sdk", "path", "--root"),
    install="Install ROCm (the packages rocm-hip-sdk and rocthrust) or point ROCM_PATH at it",
    probe=probe,
    more_variables=rocm.DEVICE_LIBRARY_VARIABLES,
)
