"""`triarch flags`, which prints the plan as flags for Make, Autotools and OpenMP offload."""

from __future__ import annotations

import argparse
import shlex

from triarch._backends import GPU_BACKENDS
from triarch._cli import common
from triarch._grids import declaration, options
from triarch._grids.declaration import NONUNIFORM, UNIFORM
from triarch._model.errors import TriarchError, suggestion
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._planning import pytorch, resolve
from triarch._planning.decide import plan_here
from triarch._system import locations


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, *common.PLAN_SETTINGS)
    common.add_json(parser)
    what = parser.add_mutually_exclusive_group()
    for name, summary in (
        ("compile", "the flags that compile a device source (the default)"),
        ("compiler", "the device compiler"),
        ("link", "the flags that link device objects"),
        ("linker", "the compiler to link with"),
    ):
        what.add_argument(f"--{name}", action="store_const", const=name, dest="what", help=summary)
    what.add_argument(
        "--openmp",
        nargs="?",
        const="",
        choices=("", "clang", "gcc", "nvhpc", "icx", "cray"),
        metavar="FAMILY",
        help="the flags for OpenMP offload with clang, gcc, nvhpc, icx or cray; needs no toolchain",
    )
    what.add_argument(
        "--grid",
        type=str.lower,
        choices=(UNIFORM, NONUNIFORM),
        help="the options for a kernel of this kind that is compiled at run time",
    )
    what.add_argument("--kernel", metavar="NAME", help="the same, for its kind in --grids")
    parser.add_argument("--grids", metavar="FILE", help="a declaration or a recording, as JSON")
    parser.add_argument("--opencl", action="store_true", help="for OpenCL C, in place of hiprtc")


def _openmp(plan: Plan, family: str) -> list[str]:
    families = plan.target.openmp.flags(plan.names)
    if family and family not in families:
        raise TriarchError(
            f"{family} cannot offload to {' and '.join(plan.names)} in one build.",
            f"Use --openmp with {' or '.join(families)}, or name another architecture.",
        )
    return families[family or next(iter(families))]


def _words(plan: Plan, request: Request) -> dict[str, list[str]]:
    plan.require("compiler")
    torch = pytorch.extension(plan, request)
    compiling = plan.device_flags(locations.include_dir(), torch.standard if torch else 17)
    linking = plan.target.flags.link_flags(plan)
    if torch:
        macros = (*torch.definitions, *torch.vendor_definitions, *torch.device_definitions)
        compiling += (f"-D{macro}" for macro in macros)
        compiling += (word for folder in torch.include_dirs for word in ("-isystem", folder))
        if_needed = ("-Wl,--push-state,--as-needed", torch.python_library, "-Wl,--pop-state")
        linking = [*torch.files, *if_needed, *linking]
    return {
        "compiler": plan.compiler.words,
        "compile": [*compiling, *plan.profile_flags],
        "linker": plan.linker.words,
        "link": linking,
    }


def _declared_kind(name: str, path: str) -> str:
    declared = declaration.load(path)
    kind = declared.kind_of_name(name)
    if kind is None:
        kind = declared.default or NONUNIFORM
        hint = suggestion(name, declared.uniform + declared.nonuniform)
        common.warn([f"{path} does not name {name}, so it is taken to be {kind}. {hint}".strip()])
    return kind


def _print_grid_options(arguments: argparse.Namespace, request: Request) -> None:
    if bool(arguments.kernel) != bool(arguments.grids) or not (arguments.grid or arguments.kernel):
        raise TriarchError(
            "the options for a grid need the kernel's kind.",
            "Give --grid uniform, --grid nonuniform, or --kernel NAME with --grids FILE.",
        )
    kind = arguments.grid or _declared_kind(arguments.kernel, arguments.grids)
    named = resolve.named_backend(request)
    if arguments.opencl:
        words = options.OPENCL[kind]
    else:
        gpu = GPU_BACKENDS.get(named.backend.name) if named else None
        words = [options.HIP[kind]] if not named or (gpu and gpu.nonuniform_grids) else []
    if arguments.json:
        common.print_json({"grid": kind, "options": words})
    else:
        print(shlex.join(words))


def run(arguments: argparse.Namespace) -> int:
    request = common.request(arguments)
    if arguments.grid or arguments.kernel or arguments.grids or arguments.opencl:
        _print_grid_options(arguments, request)
        return 0
    plan = plan_here(request, with_toolchain=arguments.openmp is None)
    if arguments.openmp is None:
        words = _words(plan, request)
    else:
        words = {"openmp": _openmp(plan, arguments.openmp)}
    if arguments.json:
        common.print_json({"backend": plan.backend, "architectures": plan.names, **words})
    else:
        print(shlex.join(words.get("openmp") or words[arguments.what or "compile"]))
    unused = "The profiles are for device sources, so --openmp leaves their flags out."
    common.warn([*plan.caveats(), *([unused] if "openmp" in words and plan.profile_flags else [])])
    return 0
