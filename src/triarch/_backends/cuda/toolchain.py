"""Finds and probes nvcc, with the Thrust that comes with it."""

from __future__ import annotations

import glob
import os
import re

from triarch._backends.common import commands, compiler_probes, search
from triarch._backends.common.compiler_probes import OUTPUT
from triarch._backends.common.compiler_probes import SOURCE as SOURCE_FILE
from triarch._backends.cuda import arch as cuda
from triarch._backends.cuda import libraries, places
from triarch._model.arch import Arch
from triarch._model.request import Request, Setting
from triarch._model.toolchain import (
    BuildCommand,
    BuildTarget,
    Candidate,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)

# All five parts are named, or their versions mix. CUDA 12's wheels have no nvcc.
_WHEEL = "cuda-toolkit[nvcc,cudart,cccl,crt,nvvm]==13.0.*"
_RELEASES = ("13.0", "12.9", "11.8")  # the versions that errors recommend, the newest first
_HOST_OPTIONS, _HOST_VARIABLES = ("CMAKE_CUDA_HOST_COMPILER",), ("CUDAHOSTCXX", "NVCC_CCBIN")
_HOST_FLAG = "_TRIARCH_CCBIN"  # the internal option that holds a -ccbin from the user's flags
_PROBE_SOURCE = "#include <thrust/version.h>\n__global__ void probe(float* p) { *p = 1; }\n"


def _without_root(target: BuildTarget) -> str:
    driver = int(target.driver_version.partition(".")[0] or 0) if target.detected else 0
    versions = [target.toolkit] if target.toolkit else _RELEASES
    for version in versions:
        numbers = tuple(map(int, version.split(".")))
        is_too_new = 0 < driver < cuda.least_driver(numbers[0])
        if not is_too_new and all(cuda.is_built_by(numbers, a.name) for a in target.architectures):
            # conda-forge has no nvcc older than CUDA 12.
            how = (
                f"`conda create -n cuda -c conda-forge cuda-toolkit={version}`, and activate that"
                if numbers >= (12,)
                else "NVIDIA's runfile with `--toolkit --toolkitpath=FOLDER`, and set CUDA_HOME"
            )
            return f"CUDA {version} would do. To get it without root, run {how}."
    if target.toolkit:
        return f"CUDA {target.toolkit} cannot serve that GPU, so it needs another PyTorch."
    return ""


def _compiler_wheel(target: BuildTarget) -> tuple[str, str]:
    if target.toolkit and not target.toolkit.startswith("13."):
        return "", "NVIDIA's compiler wheels are CUDA 13.0, which this PyTorch does not accept."
    for arch in target.architectures:
        if not (7, 5) <= cuda.age(arch.name)[:2] <= (12, 1):
            return "", f"NVIDIA's compiler wheels are CUDA 13.0, which cannot build {arch.name}."
    least, driver = cuda.least_driver(13), target.driver_version
    if target.detected and driver and int(driver.partition(".")[0]) < least:
        return "", f"NVIDIA's compiler wheels need driver {least} or newer, and this is {driver}."
    return _WHEEL, f"Without build isolation, install '{_WHEEL}' first."


def _hosts(request: Request) -> list[str]:
    """Returns the host compilers to try. "" leaves the choice to nvcc and the user's flags."""
    flag = request.option(_HOST_FLAG)
    # Where the project has enabled the language itself, CMake has settled this already.
    if request.option("CMAKE_CUDA_COMPILER_LOADED"):
        settled = request.option(_HOST_OPTIONS[0])
        return [commands.named(request, settled).program if settled else ""]
    if flag and "NVCC_PREPEND_FLAGS" not in flag.origin:
        return [""]
    for setting in (*request.ranked(_HOST_OPTIONS, _HOST_VARIABLES[:1]), flag):
        if setting:
            return [_host_in(request, setting)]
    if setting := request.get(_HOST_VARIABLES[1]):
        return [_host_in(request, setting)]
    project = commands.host_compiler(request)
    return [project.program, ""] if project else [""]


def _host_in(request: Request, setting: Setting) -> str:
    """Returns the host compiler that a setting names. As for nvcc, a folder means the g++ in it."""
    if os.path.isdir(setting.value):
        setting = setting._replace(value=os.path.join(setting.value, "g++"))
    return commands.named(request, setting).program


def probe(
    candidate: Candidate, request: Request, target: BuildTarget, command: BuildCommand
) -> Toolchain:
    """Asks nvcc what it builds, and has it compile a kernel as the build will."""
    # Only the help lists variants such as sm_90a, and only a group needs to know them.
    questions = ["--version", "--list-gpu-code", *(["--help"] if target.optional else [])]
    version, listing, *usage = compiler_probes.run_all(
        request, [[candidate.path, *candidate.arguments, option] for option in questions]
    )
    release = re.search(r"release ([0-9]+)\.([0-9]+)", version.output)
    accepted = sorted(re.findall(r"(?m)^sm_[0-9]+$", listing.output), key=cuda.age)
    if not release and not version.failure:
        name = version.output.strip().partition("\n")[0][:80]
        raise UnsuitableError(
            f"{candidate.label} is not nvcc, but '{name}'. Triarch builds cuda with nvcc alone.",
            f"Take it out of {candidate.origin}. To keep it for host code, name it in CUDAHOSTCXX",
        )
    if not release or not accepted:
        problem = version.failure or "does not list its architectures as nvcc 11 and later do"
        raise UnsuitableError(f"{candidate.label} {problem}.")
    title = f"nvcc {release[1]}.{release[2]} (from {candidate.origin})"
    _require_architectures(title, accepted, target)
    variants = re.findall(r"'(sm_[0-9]+[af])'", usage[0].output) if usage else []
    tools = candidate.toolchain(title, "")._replace(
        architectures=(*target.architectures, *_optional(title, [*accepted, *variants], target)),
        standards=compiler_probes.STANDARDS,
        toolkit=int(release[1]),
        version=f"{release[1]}.{release[2]}",
    )
    refusals: list[UnsuitableError] = []
    for host in _hosts(request):
        try:
            tools = _try_out(tools._replace(host_compiler=host), request, command)
        except UnsuitableError as refusal:
            refusals.append(refusal)
            continue
        notes = tuple(f"{refusal.reason} So it uses its own default." for refusal in refusals)
        return tools._replace(notes=notes, warnings=_check_driver(tools, target))
    raise refusals[0]


def _optional(title: str, accepted: list[str], target: BuildTarget) -> list[Arch]:
    found = [arch for arch in target.optional if arch.name in accepted]
    if target.groups == {"all-major-sm"}:
        found = [arch for arch in found if arch.name == accepted[0] or arch.name.endswith("0")]
    if not found and not target.architectures:
        names = " or ".join(arch.name for arch in target.optional)
        raise UnsuitableError(f"{title} does not build {names}.", "Point CUDACXX at a newer nvcc")
    return found


def _try_out(tools: Toolchain, request: Request, command: BuildCommand) -> Toolchain:
    """Checks all architectures in a dry run of nvcc, and compiles a kernel for the first.

    That compile takes nearly all of the time, so the C++ standards are probed in parallel with it.
    """
    host = [f"-ccbin={tools.host_compiler}"] if tools.host_compiler else []
    bare = [tools.compiler, *tools.arguments, *host, "--dryrun", "-c"]
    alone = Arch(f"sm_{cuda.number(tools.architectures[0].name)}", False)
    whole, first = command(tools), command(tools._replace(architectures=(alone,)))
    compiled, dry_run, *standards = compiler_probes.run_all(
        request,
        [
            # -MD would list the headers too, but with a second run of the preprocessor.
            [*first, "-cubin", "-Xcompiler=-H", SOURCE_FILE, "-o", OUTPUT],
            [*whole, "--dryrun", "-c", SOURCE_FILE],
            *compiler_probes.standard_probes(bare),
        ],
        _PROBE_SOURCE,
    )
    tools = tools._replace(standards=compiler_probes.standards_in(standards))
    if command(tools) != whole:  # The project asks for a standard that this nvcc lacks.
        return _try_out(tools, request, command)
    if dry_run.failure and "host compiler" not in dry_run.complaint():
        fix = "Correct the architectures or the flags"
        raise UnsuitableError(f"{tools.title} says: {dry_run.complaint()}", fix)
    headers = compiler_probes.LISTED.findall(compiled.errors)
    if compiled.failure or not headers:
        _compile_both_halves(tools, request, first)
    else:
        compiler_probes.require_thrust(tools.title, headers, amd=False)

    told = dict(re.findall(r"(?m)^#\$ (_HERE_|LIBRARIES)=(.*)$", dry_run.errors))
    root = os.path.dirname(os.path.normpath(told.get("_HERE_") or os.path.dirname(tools.compiler)))
    linked = [a or b for a, b in re.findall(r'"-L([^"]*)"|-L(\S+)', told.get("LIBRARIES", ""))]
    libraries = search.folder_with("libcudart_static.a", [*linked, f"{root}/lib", f"{root}/lib64"])
    runtime = os.path.join(libraries, "libcudart_static.a") if libraries else ""
    return tools._replace(root=root, runtime_library=runtime)


def _compile_both_halves(tools: Toolchain, request: Request, command: list[str]) -> None:
    """Compiles host and device code, and raises UnsuitableError if that fails.

    This runs where the quick, device-only probe failed, as some flags need the host code too.
    """
    files = ["-MD", "-MF", "/dev/stdout", SOURCE_FILE, "-o", OUTPUT]
    compiled, preprocessed = compiler_probes.run_all(
        request, [[*command, "-c", *files], [*command, "-M", SOURCE_FILE]], _PROBE_SOURCE
    )
    # The cause may be the other vendor's Thrust, which only the preprocessor gets to show.
    listed = preprocessed if compiled.failure else compiled
    if not listed.failure:
        words = re.findall(r"(?:\\ |\S)+", listed.output)  # the output is a Make rule
        headers = [word.replace("\\ ", " ") for word in words]
        compiler_probes.require_thrust(tools.title, headers, amd=False)
    if compiled.failure:
        raise _cannot_compile(tools, compiled.complaint())


def _require_architectures(title: str, accepted: list[str], target: BuildTarget) -> None:
    for arch in target.architectures:
        plain = "sm_" + cuda.number(cuda.plain(arch.name))
        if plain in accepted:
            continue
        renamed = cuda.RENAMED.get(plain)
        if renamed in accepted and not target.detected:
            raise UnsuitableError(
                f"{title} has no {plain}, as that architecture is now called {renamed}.",
                f"Name {renamed} in its place",
            )
        reason = f"{title} builds {accepted[0]} to {accepted[-1]}"
        if cuda.age(plain) < cuda.age(accepted[0]):
            if cuda.age(plain) < (3, 5):
                raise UnsuitableError(f"{reason}.", "Name a GPU from sm_35 on, as C++17 needs")
            major = 12 if cuda.age(plain) >= (5, 0) else 11
            raise UnsuitableError(f"{reason}.", f"Point CUDACXX at a CUDA {major} nvcc")
        raise UnsuitableError(
            f"{reason}, and not {plain}.{target.typo_hint(plain)}",
            f"Point CUDACXX at an nvcc whose --list-gpu-code shows {plain}",
        )


def _cannot_compile(tools: Toolchain, complaint: str) -> UnsuitableError:
    title, host = tools.title, tools.host_compiler or "that it picks"
    if "thrust/version.h" in complaint:
        return UnsuitableError(f"{title} has no Thrust.", "Install the package cuda-cccl")
    if clash := re.search(r'exception specification.*"(\w+pif?|rsqrtf?)"', complaint):
        return UnsuitableError(
            f"{title} declares {clash[1]}, and so does the <math.h> of the host compiler {host}, "
            "as that of glibc 2.41 and later does.",
            "Point CUDACXX at a newer CUDA, or CUDAHOSTCXX at a compiler with an older glibc, "
            "such as conda-forge's gxx with sysroot_linux-64=2.28",
        )
    other_host = "Point CUDAHOSTCXX or CMAKE_CUDA_HOST_COMPILER at a compiler that it supports"
    if refusal := re.search(r"unsupported.*?(?= The nvcc flag|$)|host compiler.*", complaint):
        return UnsuitableError(
            f"{title} refuses the host compiler {host}: {refusal[0]}", other_host
        )
    return UnsuitableError(
        f"{title} cannot compile a kernel with the host compiler {host}: {complaint}",
        f"Check CMAKE_CUDA_FLAGS, CUDAFLAGS and the profiles. {other_host}",
    )


def _check_driver(tools: Toolchain, target: BuildTarget) -> tuple[str, ...]:
    title, major, root = tools.title, tools.toolkit, tools.root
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
    language="CUDA",
    more_compilers=("CUDA_NVCC_EXECUTABLE", "PYTORCH_NVCC"),
    roots=(
        *("CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH", "CUDATOOLKIT_ROOT", "CUDA_ROOT"),
        *("CUDA_TOOLKIT_ROOT_DIR", "CUDA_TOOLKIT_ROOT", "CUDA_BIN_PATH"),  # FindCUDA's
        *("CUDATOOLKIT_HOME", "NVHPC_CUDA_HOME", "EBROOTCUDA"),  # sites' modules'
    ),
    programs=("bin/nvcc",),
    usual=places.USUAL,
    wheels=("nvidia/cu[0-9]*",),
    install="Install the CUDA toolkit (the package cuda-toolkit) or point CUDACXX at its nvcc",
    toolkit_name="CUDA",
    without_root=_without_root,
    probe=probe,
    parts=(*_HOST_OPTIONS, *_HOST_VARIABLES),
    part_flags={"-ccbin": _HOST_FLAG, "--compiler-bindir": _HOST_FLAG},
    flag_variables=("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"),
    ignored={
        "CUDA_NVCC_FLAGS": "only FindCUDA reads it. Use CMAKE_CUDA_FLAGS",
        "CUDA_HOST_COMPILER": "only FindCUDA reads it. Use CMAKE_CUDA_HOST_COMPILER",
    },
    compiler_wheel=_compiler_wheel,
    library_wheels=libraries.wheels,
)
