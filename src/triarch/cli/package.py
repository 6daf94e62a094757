"""`triarch package`."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from triarch.architectures.parse import parse
from triarch.cli import common
from triarch.errors import TriarchError
from triarch.packaging import conda_build, variants
from triarch.packaging.channel import Channel
from triarch.settings import Request, Setting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", default="", help="cpu, cuda, hip or sycl; --arch implies it")
    add("--arch", action="append", default=[], help="such as sm_90, gfx942, spir64 or all")
    add("--output", required=True, type=Path, metavar="DIR", help="the channel to make or add to")
    add("--python", default="3.12", metavar="X.Y", help="for triarch.kernels (default: 3.12)")
    add("--cuda", metavar="X.Y", help="the toolkit from conda-forge (default: 12.9)")
    add(
        "--hip-runtime",
        choices=("conda", "system"),
        help="whose libamdhip64 the hip package runs with (default: conda-forge's, if it has one)",
    )


def _checkout() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "recipe/meta.yaml").is_file() and (folder / "src/triarch").is_dir():
            return folder
    raise TriarchError("this folder is not in a checkout of Triarch.", "Run it in one.")


def _request(arguments: argparse.Namespace) -> Request:
    """A package is for other machines, so nothing comes from this one's GPU."""
    backend, names = arguments.backend.strip().lower(), ";".join(arguments.arch).strip()
    if backend != "cpu" and (not names or "native" in parse(names, "--arch").keywords):
        raise TriarchError(
            "a package must name its architectures.",
            "Give --arch, as in --arch sm_80 --arch sm_90, or --backend cpu.",
        )
    if backend in ("", "auto") and not parse(names, "--arch").backend:
        raise TriarchError(f"--arch {names} does not tell the backend.", "Give --backend too.")
    options = {
        "TRIARCH_BACKEND": Setting(backend, "--backend"),
        "TRIARCH_ARCH": Setting(names, "--arch"),
    }
    return Request(options, {k: v for k, v in os.environ.items() if not k.startswith("TRIARCH_")})


def _hip_runtime(asked: str | None, major: str, conda: str) -> str:
    if asked == "system" or conda_build.conda_forge_has(conda, f"hip-runtime-amd={major}"):
        return asked or "conda"
    lack = f"conda-forge has no hip-runtime-amd {major}, to go with this ROCm"
    if asked:
        raise TriarchError(f"{lack}.", "Give --hip-runtime system, or build with another ROCm.")
    common.warn(
        [
            f"{lack}. So the package brings no runtime: where it is installed, "
            f"libamdhip64.so.{major} must be on the loader's path, as in LD_LIBRARY_PATH."
        ]
    )
    return "system"


def run(arguments: argparse.Namespace) -> int:
    if not re.fullmatch(r"3\.[0-9]+", arguments.python):
        raise TriarchError(f"--python is '{arguments.python}'.", "Give a version such as 3.12.")
    checkout = _checkout()
    gpu = variants.for_backend(_request(arguments), arguments.cuda)
    conda, tag = conda_build.find_conda(), variants.source_tag(checkout)
    if gpu and gpu.keys["backend"] == "hip":
        major = gpu.keys["runtime_version"]
        gpu.keys["hip_runtime"] = _hip_runtime(arguments.hip_runtime, major, conda)
    channel = Channel(arguments.output, conda)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with channel.locked():
        channel.publish()
        wanted = [gpu] if gpu else []
        kernels = f"triarch-kernels-*-py{arguments.python.replace('.', '')}h*_{tag}_*"
        shared = ("libtriarch-[0-9]", "triarch-build", "conda-triarch", "triarch-[0-9]*-cpu")
        if not channel.has(kernels) or not all(channel.has(f"{n}*_{tag}_*") for n in shared):
            wanted.insert(0, variants.Variant({"backend": "cpu"}, {}))
        for keys, environment in wanted:
            keys = {**keys, "source_tag": tag, "python": arguments.python}
            print(f"Building the {keys['backend']} packages:", file=sys.stderr, flush=True)
            for name in conda_build.build(
                conda, checkout, variants.Variant(keys, environment), channel
            ):
                print(f"Added {name}")

    names = ["triarch", *([f"libtriarch-{gpu.keys['backend']}"] if gpu else [])]
    channels = ["--override-channels", "-c", channel.folder.as_uri(), "-c", "conda-forge"]
    print(f"Install with:\n  {shlex.join(['conda', 'install', *channels, *names])}")
    return 0
