"""`triarch env`, which prints the plan as variables for CMake, PyTorch and Kokkos."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.variables import needed_flags
from triarch._cli import common, kokkos
from triarch._model.errors import TriarchError
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._planning import pytorch
from triarch._planning.decide import plan_here
from triarch._system.quoting import cmake_text
from triarch._toolkit import variables

_LINKS = ("EXE_LINKER", "SHARED_LINKER", "MODULE_LINKER")


class _Settings(NamedTuple):
    for_shell: dict[str, str]
    for_cmake: dict[str, str]
    remarks: list[str]  # for the user; some may be empty


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, *common.PLAN_SETTINGS)
    parser.add_argument(
        "--format",
        choices=("sh", "json", "cmake"),
        default="sh",
        help="sh for eval, json, or cmake for `cmake -C FILE`",
    )
    parser.add_argument(
        "--json", action="store_const", const="json", dest="format", help="--format json"
    )
    parser.add_argument(
        "--dialect",
        type=str.upper,
        choices=("CUDA",),
        help="give the shell a CUDA toolkit that builds for the plan's cards, AMD's too",
    )
    parser.add_argument("--output", metavar="DIR", help="for that toolkit, in place of the cache")


def _linker_flags(plan: Plan) -> list[str]:
    """Returns flags that link a newer libstdc++, if the GPU runtime needs a newer one to link."""
    library = plan.toolchain.newer_libstdcxx if plan.toolchain else ""
    if not library:
        return []
    # These flags come before the objects, where --as-needed would drop the library.
    kept = ["-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state"]
    return [*kept, f"-Wl,-rpath,{os.path.dirname(library)}"]


def _language(plan: Plan) -> str:
    return GPU_BACKENDS[plan.backend].toolchain.language if plan.toolchain else "CXX"


def _flags_for_shell(plan: Plan) -> Iterator[tuple[str, str]]:
    """Yields the flag variables for the shell. The user's own flags come last, so they win."""
    needed = {f"{_language(plan)}FLAGS": needed_flags(plan), "LDFLAGS": _linker_flags(plan)}
    for name, flags in needed.items():
        ours, own = shlex.join(flags), os.environ.get(name, "")
        if ours:  # The variable already has our flags if this command ran in the shell before.
            yield name, own if ours in own else f"{ours} {own}".strip()


def _flags_for_cmake(plan: Plan) -> dict[str, str]:
    """Returns the *_FLAGS_INIT variables, which CMake joins to the flags in the environment."""
    links = dict.fromkeys(_LINKS, _linker_flags(plan))
    needed = {_language(plan): needed_flags(plan), **links}
    return {f"CMAKE_{use}_FLAGS_INIT": shlex.join(flags) for use, flags in needed.items() if flags}


def _for_the_plans_language(plan: Plan, is_for_cmake: bool) -> _Settings:
    writer, roots = plan.target.flags, kokkos.package_roots(plan)
    for_shell = {**writer.environment(plan), **kokkos.environment(plan), **roots}
    for_shell.update(_flags_for_shell(plan))
    # A file for `cmake -C` cannot change the environment in which the build runs.
    shell = os.environ if is_for_cmake else {**os.environ, **for_shell}
    for_cmake = {**writer.cmake_variables(plan), **kokkos.cmake_variables(plan, shell)}
    # The values must be single words, so that an unquoted $TRIARCH_CMAKE_ARGS is safe. The
    # compilers are left out, as CMake takes them from the environment.
    for_shell["TRIARCH_CMAKE_ARGS"] = " ".join(
        f"-D{name}={value}" for name, value in for_cmake.items() if "COMPILER" not in name
    )
    unused = "The profiles' flags are in no variable. `triarch flags` prints them."
    remarks = [kokkos.problem(plan), unused if plan.profile_flags else ""]
    return _Settings(for_shell, {**for_cmake, **roots, **_flags_for_cmake(plan)}, remarks)


def _with_own_toolkit(plan: Plan, request: Request, output: str | None) -> _Settings:
    """Writes Triarch's CUDA toolkit for AMD, and returns the variables that select it.

    The shell gets none of HIP's variables, which might make a project choose its HIP port.
    """
    from triarch._toolkit import contents, folder

    root, runtime = folder.write(plan, output), contents.runtime_folders(plan)
    for_cmake = {"CMAKE_CUDA_COMPILER": f"{root}/bin/nvcc", "CUDAToolkit_ROOT": root}
    for_cmake["CUDA_TOOLKIT_ROOT_DIR"] = root
    for kind in _LINKS if runtime else ():
        for_cmake[f"CMAKE_{kind}_FLAGS_INIT"] = variables.runtime_flags(runtime)
    return _Settings(variables.of_own_toolkit(request, root, runtime), for_cmake, [])


def _settings(plan: Plan, request: Request, arguments: argparse.Namespace) -> _Settings:
    language = _language(plan)
    if arguments.dialect:
        plan.require("compiler")
        if language == "HIP":
            return _with_own_toolkit(plan, request, arguments.output)
        if language != arguments.dialect:
            raise TriarchError(
                f"CUDA sources build only for NVIDIA and AMD, and the backend is {plan.backend}.",
                f"The reason is: {plan.backend_reason}.",
                "To build for a card that is not here, name it, as with --arch gfx942.",
            )
    found = _for_the_plans_language(plan, arguments.format == "cmake")
    if arguments.dialect:
        found.for_shell.update(variables.of_toolkit(request, plan.tools.root, plan.tools.compiler))
        if arguments.output:
            found.remarks.append(f"--output has no effect, as the toolkit is {plan.tools.root}.")
    return found


def run(arguments: argparse.Namespace) -> int:
    if arguments.output is not None and not (arguments.dialect and arguments.output):
        raise TriarchError(
            "--output is for a toolkit.", "Give it a folder, and add --dialect cuda."
        )
    request = common.request(arguments)
    plan = plan_here(request)
    for_shell, for_cmake, remarks = _settings(plan, request, arguments)
    for_shell = {
        "TRIARCH_BACKEND_USED": plan.backend,
        "TRIARCH_ARCH_USED": ";".join(plan.names),
        "TRIARCH_SORT_LIBRARY": plan.target.sort_library,
        **for_shell,
    }
    if arguments.format == "json":
        common.print_json(for_shell)
    elif arguments.format == "cmake":
        for name, value in for_cmake.items():
            print(f'set({name} {cmake_text(value)} CACHE STRING "From triarch env" FORCE)')
    else:
        for name, value in for_shell.items():
            print(f"export {name}={shlex.quote(value)}")
    common.warn([*plan.caveats(), *filter(None, [*remarks, pytorch.mismatch(plan, request)])])
    return 0
