"""`triarch inspect`."""

from __future__ import annotations

import argparse
from collections import Counter

from triarch._cli import common
from triarch._inspect import compatibility, containers
from triarch._inspect.demangle import demangle
from triarch._model import settings
from triarch._model.errors import printable
from triarch._model.image import Kernel

FORMAT = 1
_LISTED = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a library, program, object file, static archive or wheel")
    parser.add_argument("--check", action="store_true", help="exit 1 if it does not run")
    parser.add_argument("--kernels", action="store_true", help="list the kernels, however many")
    common.add_settings(parser, settings.MACHINE)
    common.add_json(parser)


def _row(arch: str, kernel: Kernel) -> tuple[str, ...]:
    grid = {True: "uniform", False: "any", None: "unknown"}[kernel.uniform]
    numbers = (kernel.wave_size, kernel.registers, kernel.spills)
    return (arch, grid, *("-" if n is None else str(n) for n in numbers), demangle(kernel.symbol))


def run(arguments: argparse.Namespace) -> int:
    bundles = containers.read(arguments.file)
    machines = common.machines(arguments)
    results = [
        (machine.snapshot, compatibility.check_compatibility(bundles, machine))
        for machine in machines
    ]
    runs = all(result.runs for _, result in results)
    names = compatibility.architectures(bundles)
    images = sorted((i for bundle in bundles for i in bundle), key=lambda i: names.index(i.arch))
    kernels = list(dict.fromkeys((i.arch, i.kind, k) for i in images for k in i.kernels))
    counts = Counter((arch, kind) for arch, kind, _ in kernels)
    kinds = list(dict.fromkeys((image.backend, image.arch, image.kind) for image in images))

    if arguments.json:
        document = {
            "format": FORMAT,
            "architectures": list(dict.fromkeys(i.arch for i in images if i.kind != "PTX")),
            "ptx": list(dict.fromkeys(i.arch for i in images if i.kind == "PTX")),
            "images": [{"backend": b, "arch": arch, "kind": kind} for b, arch, kind in kinds],
            "kernels": [
                {"name": demangle(k.symbol), "arch": arch, **k._asdict()} for arch, _, k in kernels
            ],
            "runs": runs,
            "machines": [{"snapshot": path or None, **v._asdict()} for path, v in results],
        }
        common.print_json(document)
        return int(arguments.check and not runs)

    if kinds:
        rows = [(b, arch, kind, str(counts[arch, kind])) for b, arch, kind in kinds]
        common.print_table([("backend", "arch", "holds", "kernels"), *rows])
        print()
    if len(kernels) > _LISTED and not arguments.kernels:
        print("--kernels lists them, with their grids, registers and spills.\n")
    elif kernels:
        head = ("arch", "grid", "wave", "registers", "spills", "kernel")
        common.print_table([head, *(_row(arch, kernel) for arch, _, kernel in kernels)])
        print()
    for path, result in results:
        outcome = "runs" if result.runs else "does not run"
        print(printable(f"{arguments.file} {outcome} on {path or 'this machine'}. {result.reason}"))
    return int(arguments.check and not runs)
