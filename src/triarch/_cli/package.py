"""`triarch package`."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from triarch._backends import BACKENDS, CPU
from triarch._cli import common
from triarch._conda import conda_build, variants
from triarch._conda.channel import Channel
from triarch._model.errors import TriarchError
from triarch._model.package import PackageOptions, Variant
from triarch._model.request import Request
from triarch._model.settings import ARCH, BACKEND
from triarch._planning.arch_list import parse

FORMAT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    common.add_settings(parser, BACKEND, ARCH)
    add("--output", required=True, type=Path, metavar="DIR", help="the channel to make or add to")
    add("--python", default="3.12", metavar="X.Y", help="for triarch.kernels (default: 3.12)")
    add("--cuda", metavar="X.Y", help="the toolkit from conda-forge (default: 12.9)")
    add(
        "--hip-runtime",
        choices=("conda", "system"),
        help="whose libamdhip64 the hip package runs with (default: conda-forge's, if it has one)",
    )
    common.add_json(parser)


def _checkout() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "recipe/meta.yaml").is_file() and (folder / "src/triarch").is_dir():
            return folder
    raise TriarchError("this folder is not in a checkout of Triarch.", "Run it in one.")


def _request(arguments: argparse.Namespace) -> Request:
    """A package is for other machines, so nothing comes from this one's GPU."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TRIARCH_")}
    dropped = Request({}, os.environ).ranked([setting.name for setting in common.PLAN_SETTINGS])
    common.warn([s.has_no_effect("a package is made from the command's options") for s in dropped])
    request = common.request(arguments, environment)
    given = (request.option(setting.name) for setting in (BACKEND, ARCH))
    backend, names = (setting.value if setting else "" for setting in given)
    backend = backend.lower()
    if BACKENDS.get(backend) is not CPU and (
        not names or "native" in parse(names, "--arch").keywords
    ):
        raise TriarchError(
            "a package must name its architectures.",
            "Give --arch, as in --arch sm_80 --arch sm_90, or --backend cpu.",
        )
    if backend in ("", "auto") and not parse(names, "--arch").backend:
        raise TriarchError(f"--arch {names} does not tell the backend.", "Give --backend too.")
    return request


def run(arguments: argparse.Namespace) -> int:
    if not re.fullmatch(r"3\.[0-9]+", arguments.python):
        raise TriarchError(f"--python is '{arguments.python}'.", "Give a version such as 3.12.")
    checkout = _checkout()
    options = PackageOptions(arguments.cuda, arguments.hip_runtime, conda_build.conda_forge_has)
    gpu = variants.for_backend(_request(arguments), options)
    keys = gpu.keys if gpu else {}
    for option, value, key in (
        ("--cuda", options.cuda_version, "cuda_compiler_version"),
        ("--hip-runtime", options.hip_runtime, "hip_runtime"),
    ):
        if value and key not in keys:
            raise TriarchError(f"{option} is for another backend than this one.", "Leave it out.")
    common.warn(gpu.warnings if gpu else ())
    conda, tag = conda_build.find_conda(), variants.source_tag(checkout)
    channel = Channel(arguments.output, conda)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    added = []
    with channel.locked():
        channel.publish()
        wanted = [gpu] if gpu else []
        kernels = f"triarch-kernels-*-py{arguments.python.replace('.', '')}h*_{tag}_*"
        shared = ("libtriarch-[0-9]", "triarch-build", "conda-triarch", "triarch-[0-9]*-cpu")
        if not channel.has(kernels) or not all(channel.has(f"{n}*_{tag}_*") for n in shared):
            wanted.insert(0, Variant({"backend": CPU.name}, {}))
        for keys, environment, _ in wanted:
            keys = {**keys, "source_tag": tag, "python": arguments.python}
            print(f"Building the {keys['backend']} packages:", file=sys.stderr, flush=True)
            for name in conda_build.build(conda, checkout, Variant(keys, environment), channel):
                added.append(name)
                print(f"Added {name}", file=sys.stderr if arguments.json else sys.stdout)

    names = ["triarch", *([f"libtriarch-{gpu.keys['backend']}"] if gpu else [])]
    channels = ["--override-channels", "-c", channel.folder.as_uri(), "-c", "conda-forge"]
    install = ["conda", "install", *channels, *names]
    if arguments.json:
        answer = {"channel": str(channel.folder), "added": added, "install": install}
        common.print_json({"format": FORMAT, **answer})
    else:
        print(f"Install with:\n  {shlex.join(install)}")
    return 0
