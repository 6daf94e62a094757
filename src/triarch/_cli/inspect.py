"""`triarch inspect`, which shows the device code in a binary and whether it runs here."""

from __future__ import annotations

import argparse
import os
from collections import Counter

from triarch._cli import common
from triarch._inspect import compatibility, linked
from triarch._inspect.demangle import demangle
from triarch._model import settings
from triarch._model.errors import TriarchError, printable
from triarch._model.image import Kernel
from triarch._planning.arch_list import by_vendor, parse

FORMAT = 1
_LISTED = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a library, program, object file, static archive or wheel")
    parser.add_argument(
        "--check",
        action="store_true",
        help="exit 1 if it, or a library that it loads, does not run",
    )
    parser.add_argument(
        "--require",
        metavar="LIST",
        help="exit 1 unless it has code for each of these architectures",
    )
    parser.add_argument("--kernels", action="store_true", help="list the kernels, however many")
    common.add_settings(parser, settings.MACHINE)
    common.add_json(parser)


def _row(arch: str, kernel: Kernel) -> tuple[str, ...]:
    grid = {True: "uniform", False: "any", None: "unknown"}[kernel.uniform]
    numbers = (kernel.wave_size, kernel.registers, kernel.spills)
    return (arch, grid, *("-" if n is None else str(n) for n in numbers), demangle(kernel.symbol))


def _described(library: linked.Library) -> dict[str, object]:
    names = None if library.bundles is None else compatibility.architectures(library.bundles)
    return {"name": library.name, "path": library.path or None, "architectures": names}


def _required(text: str | None) -> list[str]:
    if text is None:
        return []
    lists = [parse(words, "--require") for words in by_vendor(text, "--require").values()]
    if not lists or any(wanted.keywords for wanted in lists):
        raise TriarchError(f"--require is '{text}'.", "Name each architecture, as in sm_90,gfx942.")
    return [arch.name for wanted in lists for arch in wanted.architectures]


def run(arguments: argparse.Namespace) -> int:
    required = _required(arguments.require)
    file = linked.read(arguments.file, os.environ)
    bundles = file.bundles
    lacking = compatibility.lacking(bundles, required)
    machines = common.machines(arguments)
    results = [(machine.snapshot, linked.check(file, machine)) for machine in machines]
    runs = all(result.runs for _, result in results)
    status = int(bool(lacking) or (arguments.check and not runs))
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
            **({"lacking": lacking} if required else {}),
            "libraries": list(map(_described, file.libraries)),
            "runs": runs,
            "machines": [{"snapshot": path or None, **v._asdict()} for path, v in results],
        }
        common.print_json(document)
        return status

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
    if lacking:
        print(printable(f"{arguments.file} has no code for {' '.join(lacking)}."))
    return status
