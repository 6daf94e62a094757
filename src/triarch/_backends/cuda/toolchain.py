"""nvcc, with the Thrust that comes with it."""

from __future__ import annotations

import glob
import os
import re

from triarch._backends.common import compiler_probes, search
from triarch._backends.cuda import arch as cuda
from triarch._model.arch import Arch
from triarch._model.request import Request
from triarch._model.toolchain import (
    BuildTarget,
    Candidate,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)

# All five parts are named, or their versions mix. CUDA 12's wheels have no nvcc.
_WHEEL = "cuda-toolkit[nvcc,cudart,cccl,crt,nvvm]==13.0.*"


def _compiler_wheel(target: BuildTarget) -> tuple[str, str]:
    for arch in target.architectures:
        if not (7, 5) <= cuda.age(arch.name)[:2] <= (12, 1):
            return "", f"NVIDIA's compiler wheels are CUDA 13.0, which cannot build {arch.name}."
    least, driver = cuda.least_driver(13), target.driver_version
    if target.detected and driver and int(driver.partition(".")[0]) < least:
        return "", f"NVIDIA's compiler wheels need driver {least} or newer, and this is {driver}."
    return _WHEEL, f"Without build isolation, install '{_WHEEL}' first."


def gencode_flags(architectures: tuple[Arch, ...]) -> list[str]:
    """The flags for nvcc that build these architectures."""
    codes = [arch.name for arch in architectures if arch.name.startswith("sm_")]
    codes += cuda.with_ptx(architectures)
    return [f"-gencode=arch=compute_{cuda.number(code)},code={code}" for code in codes]


def probe(candidate: Candidate, request: Request, target: BuildTarget) -> Toolchain:
    """Asks nvcc what it builds, and has it preprocess a Thrust header with the host compiler."""
    nvcc = candidate.path
    flags = search.user_flags(request, "CMAKE_CUDA_FLAGS", "CUDAFLAGS")
    flags = [flag for flag in flags if not flag.startswith(("-gencode=", "-arch="))]
    named_host = request.option("CMAKE_CUDA_HOST_COMPILER") or request.variable("CUDAHOSTCXX")
    host = search.named_program(request, named_host) if named_host else ""
    if not host and not any(flag.startswith(("-ccbin", "--compiler-bindir")) for flag in flags):
        host = compiler_probes.host_compiler(request)
    base = [
        nvcc,
        *(["-ccbin", host] if host else []),
        *flags,
        "-std=c++17",
        "-x",
        "cu",
        compiler_probes.SOURCE,
    ]
    version, listing, dry_run, headers = compiler_probes.run_all(
        request,
        [
            [nvcc, "--version"],
            [nvcc, "--list-gpu-code"],
            [*base, "--dryrun", "-c", *gencode_flags(target.architectures)],
            [*base, "-M"],
        ],
        "#include <thrust/version.h>\n",
    )
    release = re.search(r"release ([0-9]+)\.([0-9]+)", version.output)
    accepted = sorted(re.findall(r"(?m)^sm_[0-9]+$", listing.output), key=cuda.age)
    if not release or not accepted:
        problem = version.failure or "does not list its architectures as nvcc 11 and later do"
        raise UnsuitableError(f"{nvcc} (from {candidate.origin}) {problem}.")
    title = f"nvcc {release[1]}.{release[2]} (from {candidate.origin})"
    _require_architectures(title, accepted, target)
    if headers.failure:
        raise _cannot_preprocess(title, host, headers.complaint())
    if dry_run.failure:
        raise UnsuitableError(f"{title} says: {dry_run.complaint()}", "Correct the architecture")
    words = re.findall(r"(?:\\ |\S)+", headers.output)  # of a rule for Make
    compiler_probes.require_thrust(title, [word.replace("\\ ", " ") for word in words], amd=False)

    here = re.search(r"(?m)^#\$ _HERE_=(.*)$", dry_run.errors)
    root = os.path.dirname(os.path.normpath(here[1]) if here else os.path.dirname(nvcc))
    linked = re.findall(r'"-L([^"]*)"', dry_run.errors)
    libraries = search.folder_with("libcudart_static.a", [*linked, f"{root}/lib", f"{root}/lib64"])
    optional = [arch for arch in target.optional if arch.name in accepted]
    return Toolchain(
        nvcc,
        title,
        root,
        (*target.architectures, *optional),
        runtime_library=os.path.join(libraries, "libcudart_static.a") if libraries else "",
        host_compiler=host,
        warnings=_check_driver(title, int(release[1]), root, target),
        toolkit=int(release[1]),
        version=f"{release[1]}.{release[2]}",
    )


def _require_architectures(title: str, accepted: list[str], target: BuildTarget) -> None:
    for arch in target.architectures:
        plain = "sm_" + cuda.number(cuda.plain(arch.name))
        if plain in accepted:
            continue
        reason = f"{title} builds {accepted[0]} to {accepted[-1]}"
        if cuda.age(plain) < cuda.age(accepted[0]):
            major = 12 if cuda.age(plain) >= (5, 0) else 11
            raise UnsuitableError(f"{reason}.", f"Point CUDACXX at a CUDA {major} nvcc")
        raise UnsuitableError(
            f"{reason}, and not {plain}.{target.typo_hint(plain)}",
            f"Point CUDACXX at an nvcc whose --list-gpu-code shows {plain}",
        )


def _cannot_preprocess(title: str, host: str, complaint: str) -> UnsuitableError:
    if "thrust/version.h" in complaint:
        return UnsuitableError(f"{title} has no Thrust.", "Install the package cuda-cccl")
    refusal = re.search(r"unsupported.*?(?= The nvcc flag|$)", complaint)
    return UnsuitableError(
        f"{title} refuses the host compiler {host or 'on PATH'}: "
        f"{refusal[0] if refusal else complaint}",
        "Point CUDAHOSTCXX or CMAKE_CUDA_HOST_COMPILER at a compiler that it supports",
    )


def _check_driver(title: str, major: int, root: str, target: BuildTarget) -> tuple[str, ...]:
    driver = int(target.driver_version.partition(".")[0] or 0)
    least = cuda.least_driver(major)
    if not driver or driver >= least:
        return ()
    reason = f"{title} needs driver {least} or newer, and the machine has {target.driver_version}."
    if glob.glob(os.path.join(glob.escape(root), "compat", "**", "libcuda.so*"), recursive=True):
        return (f"{reason} Programs need {root}/compat on LD_LIBRARY_PATH.",)
    if not target.detected:  # a named architecture may be meant for another machine
        return (f"{reason} What is built will not run there.",)
    fitting = max((m for m, oldest in cuda.LEAST_DRIVER.items() if oldest <= driver), default=0)
    older = f" or point CUDACXX at a CUDA {fitting} nvcc" if fitting else ""
    raise UnsuitableError(reason, f"Update the driver{older}")


SOURCE = ToolchainSource(
    option="CMAKE_CUDA_COMPILER",
    variable="CUDACXX",
    roots=("CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH"),
    programs=("bin/nvcc",),
    usual=(
        "/usr/local/cuda",
        "/usr/local/cuda-*",
        "/opt/cuda",
        "/opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]*",
    ),
    wheels=("nvidia/cu[0-9]*",),
    install="Install the CUDA toolkit (the package cuda-toolkit) or point CUDACXX at its nvcc",
    probe=probe,
    more_variables=("CUDAHOSTCXX",),
    compiler_wheel=_compiler_wheel,
)
