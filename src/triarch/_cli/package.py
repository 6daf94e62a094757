"""`triarch package`, which builds the conda packages into a local channel."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from triarch._backends import BACKENDS, CPU, GPU_BACKENDS
from triarch._cli import common
from triarch._conda import builder, programs, variants
from triarch._conda.channel import Channel
from triarch._model.errors import TriarchError
from triarch._model.package import PackageOptions, Variant
from triarch._model.request import Request
from triarch._model.settings import ARCH, BACKEND
from triarch._planning.arch_list import parse

FORMAT = 1
_OLDEST_PYTHON, _STABLE_ABI = "3.9", "3.12"  # nanobind's stable ABI starts with 3.12
# These are the file name prefixes of the packages that all backends share, except triarch-kernels,
# which is built for each Python.
_SHARED = (
    *("libtriarch-[0-9]", "triarch-build", "conda-triarch"),
    *("triarch-[0-9]*-cpu", "libtriarch-auto-*-cpu"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    common.add_settings(parser, BACKEND, ARCH)
    add("--output", required=True, type=Path, metavar="DIR", help="the channel to make or add to")
    add(
        "--python",
        action="append",
        default=[],
        metavar="X.Y",
        help=f"also serve this Python; one build serves {_STABLE_ABI} and later (may be repeated)",
    )
    add("--cuda", metavar="X.Y", help="the toolkit from conda-forge (default: 12.9)")
    add(
        "--hip-runtime",
        choices=("conda", "system"),
        help="whose libamdhip64 the hip package runs with (default: conda-forge's, if it has one)",
    )
    common.add_json(parser)


def _checkout() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "recipe/recipe.yaml").is_file() and (folder / "src/triarch").is_dir():
            return folder
    raise TriarchError("this folder is not in a checkout of Triarch.", "Run it in one.")


def _request(arguments: argparse.Namespace) -> Request:
    """Returns a request from the options alone, as a package is for other machines than this."""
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


def _pythons(asked: list[str]) -> list[str]:
    """Returns the Python versions to build triarch.kernels with, to serve those in `asked`."""
    oldest, stable = (int(version[2:]) for version in (_OLDEST_PYTHON, _STABLE_ABI))
    for version in asked:
        if not re.fullmatch(r"3\.[0-9]+", version) or int(version[2:]) < oldest:
            fix = f"Give a version such as 3.12, from {_OLDEST_PYTHON} on."
            raise TriarchError(f"--python is '{version}'.", fix)
    minors = {stable, *(min(int(version[2:]), stable) for version in asked)}
    return [f"3.{minor}" for minor in sorted(minors, reverse=True)]


def _stale_modules(channel: Channel, tag: str) -> list[str]:
    """Returns a warning for each backend that an update to these sources would lose."""
    return [
        f"The channel has libtriarch-{name} only from other sources, so `conda update` either "
        f"stays with those or drops that module. Run `triarch package --backend {name}` too."
        for name in GPU_BACKENDS
        if channel.has(f"libtriarch-{name}-*") and not channel.has(f"libtriarch-{name}-*_{tag}_*")
    ]


def run(arguments: argparse.Namespace) -> int:
    pythons, checkout = _pythons(arguments.python), _checkout()
    options = PackageOptions(arguments.cuda, arguments.hip_runtime, programs.conda_forge_has)
    gpu = variants.for_backend(_request(arguments), options)
    keys = gpu.keys if gpu else {}
    for option, value, key in (
        ("--cuda", options.cuda_version, "cuda_compiler_version"),
        ("--hip-runtime", options.hip_runtime, "hip_runtime"),
    ):
        if value and key not in keys:
            raise TriarchError(f"{option} is for another backend than this one.", "Leave it out.")
    common.warn(gpu.warnings if gpu else ())
    found, tag = programs.find(), variants.source_tag(checkout)
    channel = Channel(arguments.output, found.conda)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    added = []
    with channel.locked():
        channel.publish()
        wanted = [gpu] if gpu else []
        kernels = (f"triarch-kernels-*-py{version.replace('.', '')}h" for version in pythons)
        if not all(channel.has(f"{start}*_{tag}_*") for start in (*_SHARED, *kernels)):
            wanted.insert(0, Variant({"backend": CPU.name}, {}))
        for variant in wanted:
            config = {**variants.as_config(variant), "source_tag": [tag], "python": pythons}
            print(f"Building the {variant.keys['backend']} packages:", file=sys.stderr, flush=True)
            # A GPU module is always rebuilt, as the toolkit on this machine may have changed.
            for name in builder.build(
                found, checkout, config, variant.environment, channel, only_new=variant is not gpu
            ):
                added.append(name)
                print(f"Added {name}", file=sys.stderr if arguments.json else sys.stdout)
        common.warn(_stale_modules(channel, tag))

    names = ["triarch", *([f"libtriarch-{gpu.keys['backend']}"] if gpu else [])]
    channels = ["--override-channels", "-c", channel.folder.as_uri(), "-c", "conda-forge"]
    install = ["conda", "install", *channels, *names]
    if arguments.json:
        answer = {"channel": str(channel.folder), "added": added, "install": install}
        common.print_json({"format": FORMAT, **answer})
    else:
        print(f"Install with:\n  {shlex.join(install)}")
    return 0
