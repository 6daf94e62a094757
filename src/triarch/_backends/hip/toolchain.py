"""Finds and probes clang for HIP, with rocThrust and rocPRIM."""

from __future__ import annotations

import os
import re

from triarch._backends.common import commands, compiler_probes
from triarch._backends.common.compiler_probes import LISTED, OUTPUT, PREPROCESS
from triarch._backends.hip import arch as hip
from triarch._backends.hip import places, rocm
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
from triarch._system.process import Outcome

# rocPRIM refuses an architecture with an #error in its atomics.
_SORT_HEADERS = "#include <thrust/version.h>\n#include <rocprim/intrinsics/atomic.hpp>\n"
_HIP_HEADERS = "#include <hip/hip_runtime.h>\n"
_KERNEL = 'extern "C" __attribute__((global)) void probe(float* p) { *p = 1; }\n'
_CHECK_FLAGS = (
    "Check CMAKE_HIP_FLAGS, HIPFLAGS and the profiles, or point ROCM_PATH at another ROCm"
)
# No option avoids this bug: both of clang's ways to divide for AMD take the same faulty shortcut.
_DIVIDES_WRONGLY = (
    "{} has a fault in kernels that divide integers of at most 24 bits: short(-32768) / short(-1) "
    "and some quotients like (a >> 8) / (b >> 8) are wrong. clang 23 has none; name it in HIPCXX."
)
_LIBCUDACXX = "/cuda/std/version"
_INCLUDE_VARIABLES = ("CPATH", "_INCLUDE_PATH")


def probe(
    candidate: Candidate, request: Request, target: BuildTarget, command: BuildCommand
) -> Toolchain:
    """Finds the ROCm that goes with a clang, and tries both as the build will use them."""
    clang = [candidate.path, *candidate.arguments]
    if os.path.basename(candidate.path).startswith("hipcc"):
        raise UnsuitableError(
            f"{candidate.label} is a wrapper that CMake does not accept.",
            "Name the amdclang++ or clang++ of the same ROCm",
        )
    _require_compatible_features(target)
    (version,) = compiler_probes.run_all(request, [[*clang, "--version"]])
    number = re.search(r"clang version (([0-9]+)\.[0-9]+)", version.output)
    if not number:
        raise UnsuitableError(f"{candidate.label} {version.failure or 'is not clang'}.")
    title = f"{os.path.basename(candidate.path)} {number[1]} (from {candidate.origin})"
    own = _compiler_prefixes(candidate.path, version.output)
    root = rocm.root(request, own)
    if not root:
        raise UnsuitableError(f"{candidate.label} has no HIP headers to go with it.")
    rocm.require_meant(request, title, root)
    clang_major, hip_version = int(number[2]), rocm.version(root)
    bridge = _headers_for_the_pair(title, clang_major, hip_version)

    given = [*candidate.arguments, *commands.user_flags(request, SOURCE)]
    has_gcc_install_dir = clang_major >= 16
    host_flags = compiler_probes.host_library_flags(request, given) if has_gcc_install_dir else []
    bitcode = rocm.device_libraries(request, root, own)
    flags = [f"--rocm-path={root}", *([f"--rocm-device-lib-path={bitcode}"] if bitcode else [])]
    # Without --hip-path, clang would prefer HIP_PATH to --rocm-path.
    flags += [f"--hip-path={root}"] if request.variable("HIP_PATH") else []
    tools = candidate.toolchain(title, root)._replace(
        flags=(*flags, *host_flags),
        includes=bridge,
        parts=(bitcode,),
        standards=compiler_probes.standards(request, [*clang, "-E"]),
        version=hip_version,
        notes=(_DIVIDES_WRONGLY.format(title),) if clang_major < 23 else (),
    )
    try:
        tools = _with_rocthrust(tools, request, target, command)
    except UnsuitableError as obstacle:
        # If the fault is the compiler's own, HIP's headers fail too, and that error stands.
        tools, _ = _preprocess(_HIP_HEADERS, tools, request, target, command)
        tools = tools._replace(sort_obstacle=obstacle)
    _compile_a_kernel(tools, request, command)
    runtime = rocm.runtime(title, root)
    return tools._replace(
        runtime_library=runtime,
        newer_libstdcxx=compiler_probes.newer_libstdcxx(request, os.path.dirname(runtime)),
    )


def _with_rocthrust(
    tools: Toolchain, request: Request, target: BuildTarget, command: BuildCommand
) -> Toolchain:
    """Adds the folders of rocThrust and rocPRIM, and the architectures that they accept."""
    includes = rocm.include_dirs(request, tools.root)
    if not includes:
        raise UnsuitableError(
            f"{tools.title} has no rocThrust under {tools.root}.", "Install the package rocthrust"
        )
    given = [*tools.flags, *tools.arguments, *commands.user_flags(request, SOURCE)]
    searched = _searched(request, [tools.compiler, *given])
    tools = tools._replace(
        sort_include_dirs=tuple(f for f in includes if os.path.realpath(f) not in searched),
        parts=(*includes, *tools.parts),
    )
    tools, headers = _preprocess(_SORT_HEADERS, tools, request, target, command)
    compiler_probes.require_thrust(tools.title, headers, amd=True)
    # rocThrust 7 would mistake NVIDIA's libcu++ for AMD's port of it. Defining the include guard of
    # <cuda/std/version> keeps that header out.
    folders = (path.removesuffix(_LIBCUDACXX) for path in headers if path.endswith(_LIBCUDACXX))
    if any(os.path.isdir(f"{folder}/cub") for folder in folders):
        return tools._replace(flags=(*tools.flags, "-D_CUDA_STD_VERSION"))
    return tools


def _preprocess(
    source: str, tools: Toolchain, request: Request, target: BuildTarget, command: BuildCommand
) -> tuple[Toolchain, list[str]]:
    """Returns the toolchain with the architectures that take the source, and the headers read."""
    wanted = [*target.architectures, *target.optional]

    def alone(arch: Arch) -> list[str]:
        words = command(tools._replace(architectures=(arch,)))
        others = [word for word in words if not re.match(hip.IN_FLAGS, word)]
        return [*others, f"--offload-arch={arch.name}", "--cuda-device-only"]

    answers = compiler_probes.run_all(
        request, [[*alone(arch), *PREPROCESS] for arch in wanted], source
    )
    built = {arch: answer for arch, answer in zip(wanted, answers) if not answer.failure}
    for arch, answer in zip(wanted, answers):
        if answer.failure and (arch in target.architectures or not built):
            raise _cannot_build(tools.title, arch, answer, target)
    headers = LISTED.findall(next(iter(built.values())).errors)
    return tools._replace(architectures=tuple(built)), headers


def _compile_a_kernel(tools: Toolchain, request: Request, command: BuildCommand) -> None:
    """Compiles a kernel without HIP's headers, which are slow and have been checked already."""
    bare = command(tools._replace(includes=()))
    files = ["-nogpuinc", "--cuda-device-only", "-c", compiler_probes.SOURCE, "-o", OUTPUT]
    (compiled,) = compiler_probes.run_all(request, [[*bare, *files]], _KERNEL)
    if compiled.failure:
        raise _cannot_compile(tools, compiled.complaint())


def _cannot_compile(tools: Toolchain, complaint: str) -> UnsuitableError:
    reason = f"{tools.title} cannot compile a kernel: {complaint}"
    if "unable to execute" in complaint and Arch(hip.SPIRV) in tools.architectures:
        lack = f"{tools.title} needs the program amd-llvm-spirv to build {hip.SPIRV}."
        return UnsuitableError(lack, "Use the clang of AMD's own packages, which has it")
    if "Producer:" in complaint:
        fix = "Point HIP_DEVICE_LIB_PATH at device libraries that are no newer than the compiler"
        return UnsuitableError(reason, fix)
    return UnsuitableError(reason, _CHECK_FLAGS)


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
    """Returns the prefixes where clang was found and where it really is.

    The two differ if the program is a link, or a script as in a wheel.
    """
    folders = [os.path.dirname(clang), os.path.dirname(os.path.realpath(clang))]
    folders += re.findall(r"(?m)^InstalledDir: (/.*)", version)
    return list(dict.fromkeys(os.path.dirname(os.path.normpath(folder)) for folder in folders))


def _headers_for_the_pair(title: str, clang: int, hip_version: str) -> tuple[str, ...]:
    """Returns the headers that this clang needs to compile this HIP, or refuses the pair.

    HIP's headers rely on features of the clang of their own release.
    """
    headers = tuple(map(int, hip_version.split(".")))
    if (headers < (7,) and clang > 21) or (headers >= (7,) and clang < 19):
        needed = "21 or older" if clang > 21 else "19 or newer"
        raise UnsuitableError(
            f"{title} cannot compile the headers of HIP {hip_version}, which need clang {needed}.",
            "Use the compiler that came with that ROCm",
        )
    lacks_half_math = clang >= 23 and headers <= (7, 2)
    return ("triarch/detail/hip_half_math.hpp",) if lacks_half_math else ()


def _searched(request: Request, command: list[str]) -> set[str]:
    """Returns clang's default include folders. Naming one in a flag would break #include_next."""
    plain = {k: v for k, v in request.environment.items() if not k.endswith(_INCLUDE_VARIABLES)}
    (answer,) = compiler_probes.run_all(
        Request({}, plain), [[*command, "-E", "-v", compiler_probes.SOURCE]]
    )
    listing = answer.errors.partition("<...> search starts here:")[2]
    # With another sysroot, clang searches a ROCm in /usr last, which is where it belongs.
    return {"/usr/include", *map(os.path.realpath, re.findall(r"(?m)^ (/.*)", listing))}


def _cannot_build(title: str, arch: Arch, answer: Outcome, target: BuildTarget) -> UnsuitableError:
    complaint = compiler_probes.complaint_of(answer)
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
    reason = f"{title} cannot preprocess ROCm's headers for {arch.name}: {complaint}"
    return UnsuitableError(reason, _CHECK_FLAGS)


def _without_root(target: BuildTarget) -> str:
    newest = max((hip.age(arch.name) for arch in target.architectures), default=())
    needs_7 = any(hip.processor(arch.name) == "gfx950" for arch in target.architectures)
    oldest = "7.0" if needs_7 else "6.4" if newest >= (11, 5) else "6.2"
    version = target.toolkit or f"{oldest} to 7.2"
    return (
        f"ROCm {version} would do. To get it without root, run `spack install rocthrust`, with "
        "@ and the version after the name, and then `spack load rocthrust`."
    )


SOURCE = ToolchainSource(
    language="HIP",
    roots=rocm.ROOTS,
    programs=(
        "bin/amdclang++",
        "llvm/bin/clang++",
        "lib/llvm/bin/clang++",
        "bin/clang++",
        "clang++",  # HIP_CLANG_PATH names the folder itself
    ),
    usual=(*places.USUAL, "/usr/lib64/rocm", "/usr/lib/llvm-*"),
    wheels=("_rocm_sdk_devel",),
    locator=("rocm-sdk", "path", "--root"),
    install="Install ROCm (the packages rocm-hip-sdk and rocthrust) or point ROCM_PATH at it",
    toolkit_name="ROCm",
    without_root=_without_root,
    probe=probe,
    parts=(*rocm.DEVICE_LIBRARY_VARIABLES, *rocm.LIBRARY_ROOTS, "hip_DIR", "rocthrust_DIR"),
    part_flags={
        "--rocm-path": "ROCM_PATH",
        "--hip-path": "HIP_PATH",
        "--rocm-device-lib-path": "HIP_DEVICE_LIB_PATH",
        "--hip-device-lib-path": "HIP_DEVICE_LIB_PATH",
    },
    ignored={
        **dict.fromkeys(
            ("CMAKE_HIP_PLATFORM", "HIP_PLATFORM", "HIP_COMPILER", "HIP_RUNTIME"),
            "hip is AMD's GPUs here. TRIARCH_BACKEND=cuda builds for NVIDIA's",
        ),
        **dict.fromkeys(
            ("CMAKE_HIP_HOST_COMPILER", "HIPHOSTCXX"), "clang is its own host compiler"
        ),
        **dict.fromkeys(
            ("HIPCC_COMPILE_FLAGS_APPEND", "HIPCC_LINK_FLAGS_APPEND", "HIP_HIPCC_FLAGS"),
            "hipcc is not used. Set CMAKE_HIP_FLAGS",
        ),
    },
    harmless=("amd", "hcc", "clang", "rocclr"),
    self_contained=False,
)
